## The suite canonical, and canonical JSON text for other engines' digests.

const Refusal = preload("protocol/refusal.gd")
const Values = preload("protocol/values.gd")
const Versions = preload("protocol/versions.gd")
const Writer = preload("protocol/json_writer.gd")

const MAX_SAFE_INTEGER = (1 << 53) - 1


## Returns the canonical text of a value, or null if it has none.
static func text(value):
	if value is Dictionary:
		return _object(value)
	if Values.is_list(value):
		var items = []
		for item in value:
			items.append(text(item))
		return null if items.has(null) else "[" + Writer.join(items) + "]"
	if value is int or value is float:
		var safe = Values.is_integer_in(value, -MAX_SAFE_INTEGER, MAX_SAFE_INTEGER)
		return str(int(value)) if safe else null
	return Writer.new().write(value)


static func _object(fields):
	var keys_by_rank = {}
	for key in fields:
		keys_by_rank[_rank(str(key))] = key
	var ranks = keys_by_rank.keys()
	ranks.sort()
	var members = []
	for rank in ranks:
		var key = keys_by_rank[rank]
		var member = text(fields[key])
		if member == null:
			return null
		members.append(Writer.quote(str(key)) + ":" + member)
	return "{" + Writer.join(members) + "}"


## Gives text that sorts as the key's UTF-16 would, in which U+E000..U+FFFF come last.
static func _rank(key):
	var rank = ""
	for index in range(key.length()):
		var code = Versions.code_at(key, index)
		rank += "%06x" % (code + 0x110000 if code >= 0xE000 and code <= 0xFFFF else code)
	return rank


func start(_config, _game_seed):
	return {"text": null}


func step(_config, _state, command):
	var written = text(command["value"]) if Values.has_only(command, "value") else null
	if written == null:
		return Refusal.new("invalid_command", "not a value that has a canonical text")
	return {"text": written}


func restore(_config, saved):
	return saved
