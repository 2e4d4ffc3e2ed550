## Tests a value of any type, where == would be an error. Numbers count by value, so 3.0 is 3.
static func is_integer_in(value, lowest, highest):
	var whole = value is int or (value is float and value == floor(value))
	return whole and value >= lowest and value <= highest


## Whether a value is exactly the object {key: x}.
static func has_only(value, key):
	return value is Dictionary and value.size() == 1 and value.has(key)


## Whether a value is an Array or one of the packed arrays, whose types follow it.
static func is_list(value):
	return typeof(value) >= TYPE_ARRAY
