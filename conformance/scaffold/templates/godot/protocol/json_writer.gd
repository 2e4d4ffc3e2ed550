## Writes JSON that keeps every value intact, and refuses what it cannot hold.

const Decimal = preload("decimal.gd")
const Reader = preload("json_reader.gd")
const Values = preload("values.gd")
const Versions = preload("versions.gd")

const SHORT_ESCAPES = {8: "\\b", 9: "\\t", 10: "\\n", 12: "\\f", 13: "\\r"}

## Why write gave null.
var problem = ""


## Escapes just what RFC 8785 does.
static func quote(text):
	var escaped = text.replace("\\", "\\\\").replace('"', '\\"')
	if escaped.strip_escapes() != escaped:
		escaped = escaped.replace(Reader.character(0), "\\u0000")
		escaped = escaped.replace(Reader.character(1), "\\u0001")
		for code in range(1, 32):
			escaped = escaped.replace(char(code), SHORT_ESCAPES.get(code, "\\u%04x" % code))
	return '"' + escaped + '"'


## Puts commas between texts. The method for that differs between Godot's versions.
static func join(texts):
	return ("%s,".repeat(texts.size()) % texts).trim_suffix(",")


## Returns null if any part of the value is not JSON.
func write(value):
	problem = ""
	var text = _write(value)
	return text if problem == "" else null


func _write(value):
	var parts = []
	if value is Dictionary:
		for key in value:
			parts.append(quote(str(key)) + ":" + _write(value[key]))
		return "{" + join(parts) + "}"
	if Values.is_list(value):
		for item in value:
			parts.append(_write(item))
		return "[" + join(parts) + "]"
	return _scalar(value)


func _scalar(value):
	if value is int:
		return str(value)
	if Versions.is_text(value):
		return quote(str(value))
	if value is bool:
		return "true" if value else "false"
	if value is float and not is_nan(value) and not is_inf(value):
		return Decimal.write(value)
	if typeof(value) != TYPE_NIL:
		problem = "JSON cannot hold %s. An engine's save can convert it." % str(value)
	return "null"
