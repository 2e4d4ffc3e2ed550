func start(_config, game_seed):
	return game_seed


func step(_config, state, _command):
	return state + 1


func save(state):
	return {"shown": {"half": state / 2}}
