## The generator for engines to draw from.

const MODULUS = 2147483647
const MULTIPLIER = 48271

var state


func _init(first_state):
	state = first_state


func next():
	state = state * MULTIPLIER % MODULUS
	return state


func below(bound):
	return next() % bound


func shuffle(items):
	for i in range(items.size() - 1, 0, -1):
		var j = below(i + 1)
		var item = items[i]
		items[i] = items[j]
		items[j] = item
