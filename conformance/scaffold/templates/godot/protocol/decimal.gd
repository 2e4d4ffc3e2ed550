## Exact conversions between doubles and decimal text. Godot's own drop digits when they write, and
## can be off by the last bit when they read, which would hide a divergence or invent one.

const LIMB = 1000000000
const LIMB_DIGITS = 9
const LOG2_OF_10 = 3.321928094887362


## Gives text that reads back as the same finite number.
static func write(number):
	if number == floor(number) and abs(number) < 1e15:
		return str(int(number)) + ".0"
	# An error of one or two in the logarithm does no harm: 53 bits have room to spare in 63.
	var twos = int(log(abs(number)) / log(2.0)) - 57
	var digits = _times_power(str(int(_times_two_to(abs(number), -twos))), twos)
	var kept = digits.substr(0, 18)  # Cutting there is off by less than half of the last bit.
	var exponent = digits.length() - kept.length() + (twos if twos < 0 else 0)
	return "%s%se%d" % ["-" if number < 0 else "", kept, exponent]


## Gives the double that is nearest to a JSON number.
static func read(text):
	var parts = text.to_lower().trim_prefix("-").split("e")
	var point = parts[0].find(".")
	var digits = parts[0].replace(".", "").lstrip("0")
	var tens = int(parts[1]) if parts.size() > 1 else 0
	if point >= 0:
		tens -= parts[0].length() - point - 1
	var magnitude = _nearest(digits, tens) if digits != "" else 0.0
	return -magnitude if text.begins_with("-") else magnitude


## Scales digits * 10^tens to an integer of 55 to 59 bits, which the processor then rounds to 53.
static func _nearest(digits, tens):
	var twos = 59 - int(ceil((digits.length() + tens) * LOG2_OF_10))
	var scaled = _times_power(digits, twos)
	var whole_digits = scaled.length() + tens + (twos if twos < 0 else 0)
	var whole = int((scaled + "0".repeat(18)).substr(0, whole_digits))
	if scaled.rstrip("0").length() > whole_digits:
		whole |= 1  # What was cut off must still break a tie.
	return _times_two_to(whole * 1.0, -twos)  # In Godot 3.2, float() keeps only 32 bits.


## In two halves, since the power alone may be out of range.
static func _times_two_to(number, twos):
	var half = int(twos * 0.5)
	return number * pow(2.0, half) * pow(2.0, twos - half)


## Gives the digits of digits * 2^twos. Below 0 they are those of digits * 5^-twos, and the caller
## moves the point.
static func _times_power(digits, twos):
	var limbs = []
	for end in range(digits.length(), 0, -LIMB_DIGITS):
		var first = end - LIMB_DIGITS if end > LIMB_DIGITS else 0
		limbs.append(int(digits.substr(first, end - first)))
	var base = 2 if twos > 0 else 5
	var left = twos if twos > 0 else -twos
	while left > 0:
		var factor = 1
		while left > 0 and factor * base < LIMB:
			factor *= base
			left -= 1
		_multiply(limbs, factor)
	var product = ""
	for limb in limbs:
		product = "%09d" % limb + product
	return product.lstrip("0")


static func _multiply(limbs, factor):
	var carry = 0
	for index in range(limbs.size()):
		carry += limbs[index] * factor
		limbs[index] = carry % LIMB
		carry /= LIMB
	if carry > 0:
		limbs.append(carry)
