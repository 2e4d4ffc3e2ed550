## Returned by an engine in place of a state, to refuse a whole case with a code from RULES.md.

var fields


func _init(code, message, detail = null):
	fields = {"error": code, "message": message, "detail": detail}
