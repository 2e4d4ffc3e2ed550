## Reads the JSON that the harness sends, which is valid and ASCII. Godot's own reader makes every
## number a float, and this one gives an int where there is no point or exponent.

const Decimal = preload("decimal.gd")

const WORDS = {"null": null, "true": true, "false": false}
const ESCAPES = {"b": 8, "t": 9, "n": 10, "f": 12, "r": 13, '"': 34, "/": 47, "\\": 92}
const MAX_INT = "9223372036854775807"

var _text = ""
var _at = 0


## A Godot string cannot hold U+0000. It is kept as U+0001 U+0001, and U+0001 as U+0001 U+0002,
## which leaves the order of strings as it was. json_writer.gd turns both back.
static func character(code):
	return char(code) if code > 1 else char(1) + char(code + 1)


func read(text):
	_text = text + "\n"
	_at = 0
	return _value()


## Skips spaces and separators, and gives the next character.
func _peek():
	while _text[_at] in " ,:\t":
		_at += 1
	return _text[_at]


func _value():
	var first = _peek()
	if first == '"':
		return _string()
	if first != "[" and first != "{":
		return _word()
	_at += 1
	var container = _items() if first == "[" else _fields()
	_at += 1
	return container


func _items():
	var items = []
	while _peek() != "]":
		items.append(_value())
	return items


func _fields():
	var fields = {}
	while _peek() != "}":
		var key = _string()
		fields[key] = _value()
	return fields


func _word():
	var first = _at
	while not _text[_at] in ",]} \r\n":
		_at += 1
	var word = _text.substr(first, _at - first)
	if WORDS.has(word):
		return WORDS[word]
	var digits = word.trim_prefix("-")
	var fits = digits.length() < 19 or (digits.length() == 19 and digits <= MAX_INT)
	return int(word) if fits and digits.lstrip("0123456789") == "" else Decimal.read(word)


func _string():
	var text = ""
	_at += 1
	while _text[_at] != '"':
		var plain = _text.substr(_at, _text.find('"', _at) - _at).split("\\", true, 1)[0]
		text += plain
		_at += plain.length()
		if _text[_at] == "\\":
			text += character(_escape())
	_at += 1
	return text


func _escape():
	var letter = _text[_at + 1]
	if letter != "u":
		_at += 2
		return ESCAPES[letter]
	var unit = ("0x" + _text.substr(_at + 2, 4)).hex_to_int()
	_at += 6
	if unit < 0xD800 or unit > 0xDBFF:
		return unit
	return 0x10000 + (unit - 0xD800) * 0x400 + _escape() - 0xDC00
