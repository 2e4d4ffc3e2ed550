## Adapter protocol, version 1, for one connection. Adding a suite changes nothing here.
##
## An engine is an object with these methods:
##   start(config, game_seed)      returns the state at step 0
##   step(config, state, command)  returns the next state: a new one, or the same one changed
##   digest(config, state)         optional; returns the state's canonical text
##   moves(config, state)          optional; lists the legal commands; none once the game is over
##   save(state)                   optional; returns what to write in place of the state itself
##   restore(config, saved)        optional; makes a state from what was written of it
## start and step may return a Refusal. None may return null, since that is all that a caller sees
## of a script error: it counts as a crash.

const Reader = preload("json_reader.gd")
const Refusal = preload("refusal.gd")
const Writer = preload("json_writer.gd")

## Why answer gave null.
var problem = ""

var _engines
var _games = {}  # By number, the state of each game that the harness may go on with.
var _writer = Writer.new()


func _init(engines):
	_engines = engines


## Returns the reply to a request, or null if an engine has failed.
func answer(line):
	var request = Reader.new().read(line)
	if request["op"] == "hello":
		return _written(_hello())
	var results = []
	for played in request["cases"]:
		results.append(_play(_engines[request["suite"]], request, played))
		if problem != "":
			return null
	return '{"id":%s,"results":[%s]}' % [request["id"], Writer.join(results)]


func _hello():
	var capabilities = {}
	for suite in _engines:
		capabilities[suite] = ["continue", "digests"]
		for method in ["moves", "restore"]:
			if _engines[suite].has_method(method):
				capabilities[suite].append(method)
	return {
		"protocol": 1,
		"language": "gdscript",
		"version": "Godot " + Engine.get_version_info()["string"],
		"suites": _engines.keys(),
		"suiteCapabilities": capabilities,
	}


## Returns the JSON of a result. Each part is written at once, since a step may change it in place.
func _play(engine, request, played):
	var config = request["config"]
	var commands = played["commands"]
	var first_traced = request.get("from", 0) if request.get("trace") else commands.size()
	var digested = played.get("digests", [])
	var states = []
	var digests = []
	var state = _begin(engine, config, played)
	for number in range(commands.size() + 1):
		if number > 0:
			state = _ask(engine, "step", [config, state, commands[number - 1]])
		if problem != "":
			return null
		if state is Refusal:
			return _written(state.fields)
		if number >= first_traced:
			states.append(_written(_saved(engine, state)))
		if digests.size() < digested.size() and number == digested[digests.size()]:
			digests.append(_written(_digest_or_checksum(engine, request, state)))
	if played.has("game"):
		_games[played["game"]] = state
	var digest = _written(_digest(engine, config, state))
	var moves = _written(_ask(engine, "moves", [config, state]) if request.get("moves") else null)
	var parts = [Writer.join(states), Writer.join(digests), digest, moves]
	return '{"states":[%s],"digests":[%s],"digest":%s,"moves":%s}' % parts


func _begin(engine, config, played):
	if played.has("seed"):
		return _ask(engine, "start", [config, played["seed"]])
	if played.has("state"):
		return _ask(engine, "restore", [config, played["state"]])
	return _games[played["game"]]


func _saved(engine, state):
	return _ask(engine, "save", [state]) if engine.has_method("save") else state


func _digest(engine, config, state):
	return _ask(engine, "digest", [config, state]) if engine.has_method("digest") else null


func _digest_or_checksum(engine, request, state):
	if not request.has("checksum"):
		return _digest(engine, request["config"], state)
	var value = _saved(engine, state)
	for key in request["checksum"]:
		value = value.get(key) if value is Dictionary else null
	return value


func _ask(engine, method, arguments):
	var value = engine.callv(method, arguments)
	if typeof(value) == TYPE_NIL and problem == "":
		problem = "The engine's %s gave null. It lacks a return, or had a script error." % method
	return value


func _written(value):
	var text = _writer.write(value)
	if text == null and problem == "":
		problem = _writer.problem
	return text
