-- JSON that keeps values intact. lua-cjson rounds numbers to 14 digits and writes [] as {}, and dkjson
-- rounds fractions.
--
-- null is json.null, since a table cannot hold nil. A table is an array if it has an item 1 or was made
-- by json.array, so use that for any list that can be empty. Whole numbers are read as integers.

local json = {}

local ARRAY = {}
local ESCAPES = { ['"'] = '"', ["\\"] = "\\", b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }
local ESCAPED = {}
for byte = 0, 0x1F do
  ESCAPED[string.char(byte)] = ("\\u%04x"):format(byte)
end
for letter, character in pairs(ESCAPES) do
  ESCAPED[character] = "\\" .. letter
end

json.null = setmetatable({}, { __name = "null" })

function json.array(items)
  return setmetatable(items or {}, ARRAY)
end

function json.is_array(value)
  return type(value) == "table" and (getmetatable(value) == ARRAY or value[1] ~= nil)
end

--- Returns x if the value is exactly the object {name: x}.
function json.only_field(value, name)
  if type(value) == "table" and next(value) == name and next(value, name) == nil then
    return value[name]
  end
end

function json.is_integer_in(value, lowest, highest)
  return math.type(value) == "integer" and value >= lowest and value <= highest
end

function json.encode(value)
  if value == json.null then
    return "null"
  elseif type(value) == "string" then
    return '"' .. value:gsub('[\0-\31"\\]', ESCAPED) .. '"'
  elseif math.type(value) == "float" then
    return ("%.17g"):format(value)
  elseif type(value) ~= "table" then
    return tostring(value)
  end
  local parts = {}
  if json.is_array(value) then
    for index, item in ipairs(value) do
      parts[index] = json.encode(item)
    end
    return "[" .. table.concat(parts, ",") .. "]"
  end
  for key, field in pairs(value) do
    parts[#parts + 1] = json.encode(tostring(key)) .. ":" .. json.encode(field)
  end
  return "{" .. table.concat(parts, ",") .. "}"
end

-- Each reader takes the text and a position, and returns a value and the position after it. They expect
-- valid JSON, which is all that the harness sends.

local function read_escape(text, at)
  local letter = text:sub(at + 1, at + 1)
  if letter ~= "u" then
    return ESCAPES[letter] or letter, at + 2
  end
  local unit = tonumber(text:sub(at + 2, at + 5), 16)
  if unit < 0xD800 or unit > 0xDBFF then
    return utf8.char(unit), at + 6
  end
  local low = tonumber(text:sub(at + 8, at + 11), 16)
  return utf8.char(0x10000 + (unit - 0xD800) * 0x400 + (low - 0xDC00)), at + 12
end

local function read_string(text, at)
  local parts = {}
  at = at + 1
  while true do
    local stop = assert(text:find('["\\]', at), "unfinished JSON string")
    parts[#parts + 1] = text:sub(at, stop - 1)
    if text:sub(stop, stop) == '"' then
      return table.concat(parts), stop + 1
    end
    parts[#parts + 1], at = read_escape(text, stop)
  end
end

local WORDS = { null = json.null, ["true"] = true, ["false"] = false }

local function read_word(text, at)
  local word, after = text:match("^([%w.+-]*)()", at)
  if WORDS[word] ~= nil then
    return WORDS[word], after
  end
  local number = tonumber(word) or error("not JSON at byte " .. at)
  return math.tointeger(number) or number, after
end

--- Skips spaces and separators. Returns the next character and its position.
local function peek(text, at)
  at = text:match("^[%s,:]*()", at)
  return text:sub(at, at), at
end

local function read_value(text, from)
  local first, at = peek(text, from)
  if first == '"' then
    return read_string(text, at)
  elseif first ~= "[" and first ~= "{" then
    return read_word(text, at)
  end
  local container, closer = {}, "}"
  if first == "[" then
    container, closer = json.array(), "]"
  end
  at = at + 1
  while peek(text, at) ~= closer do
    local key = #container + 1
    if first == "{" then
      key, at = read_value(text, at)
    end
    container[key], at = read_value(text, at)
  end
  return container, select(2, peek(text, at)) + 1
end

function json.decode(text)
  return (read_value(text, 1))
end

return json
