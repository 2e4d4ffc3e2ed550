## The suite rng. protocol/session.gd says what an engine may have.

const Minstd = preload("minstd.gd")
const Refusal = preload("protocol/refusal.gd")
const Values = preload("protocol/values.gd")


func start(_config, game_seed):
	if not Values.is_integer_in(game_seed, 1, Minstd.MODULUS - 1):
		return Refusal.new("invalid_seed", "the seed must be in 1..%d" % (Minstd.MODULUS - 1))
	return {"rng": int(game_seed), "output": null}


func step(_config, state, command):
	var generator = Minstd.new(state["rng"])
	var output
	if command is String and command == "next":
		output = generator.next()
	elif _is_command(command, "below", 1, Minstd.MODULUS - 1):
		output = generator.below(int(command["below"]))
	elif _is_command(command, "shuffle", 0, 1000):
		output = range(int(command["shuffle"]))
		generator.shuffle(output)
	elif _is_command(command, "skip", 1, 10000):
		for _draw in range(int(command["skip"])):
			output = generator.next()
	else:
		return Refusal.new("invalid_command", "not a command: " + str(command))
	return {"rng": generator.state, "output": output}


func restore(_config, saved):
	return {"rng": int(saved["rng"]), "output": saved["output"]}


func _is_command(command, key, lowest, highest):
	return Values.has_only(command, key) and Values.is_integer_in(command[key], lowest, highest)
