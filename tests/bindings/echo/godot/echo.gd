func start(_config, game_seed):
	return [game_seed]


func step(_config, state, command):
	if command is String and command == "crash":
		return state[1]
	return [NAN if command is String and command == "nan" else command]
