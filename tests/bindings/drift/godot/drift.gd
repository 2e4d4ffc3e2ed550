func start(_config, game_seed):
	return {"position": game_seed / 7.0, "speed": 0.0}


func step(_config, state, command):
	state["speed"] = state["speed"] * 0.9 + command / 3.0
	state["position"] += state["speed"] * 0.016
	return state
