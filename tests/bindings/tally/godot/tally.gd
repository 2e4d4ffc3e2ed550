const Canonical = preload("canonical.gd")
const Refusal = preload("protocol/refusal.gd")


func start(_config, game_seed):
	return {"total": game_seed, "pastTotals": []}


func step(config, state, command):
	if command > config["stepLimit"]:
		return Refusal.new("too_far", "past the limit", command)
	state["pastTotals"].append(state["total"])
	state["total"] += command
	return state


func digest(_config, state):
	return Canonical.text(state["pastTotals"])


func moves(config, state):
	return [-1, config["stepLimit"]] if state["pastTotals"].size() < 30 else []


func restore(_config, saved):
	return saved
