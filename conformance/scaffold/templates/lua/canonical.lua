-- The suite canonical, and canonical JSON text for other engines' digests.

local json = require("json")

local MAX_SAFE_INTEGER = (1 << 53) - 1

local canonical = {}

local function utf16_units(text)
  local units = {}
  for _, point in utf8.codes(text) do
    if point > 0xFFFF then
      units[#units + 1] = 0xD800 + ((point - 0x10000) >> 10)
      point = 0xDC00 + (point & 0x3FF)
    end
    units[#units + 1] = point
  end
  return units
end

-- Lua's own `<` on strings follows the locale.
local function sorted_keys(object)
  local keys, units = {}, {}
  for key in pairs(object) do
    keys[#keys + 1], units[key] = key, utf16_units(key)
  end
  table.sort(keys, function(first, second)
    local a, b = units[first], units[second]
    for i = 1, math.min(#a, #b) do
      if a[i] ~= b[i] then
        return a[i] < b[i]
      end
    end
    return #a < #b
  end)
  return keys
end

--- Returns the canonical text of a value, or raises an error if it has none.
function canonical.text(value)
  if type(value) == "number" and not json.is_integer_in(value, -MAX_SAFE_INTEGER, MAX_SAFE_INTEGER) then
    error(value .. " is not an integer within 2^53 - 1", 0)
  elseif type(value) ~= "table" or value == json.null then
    return json.encode(value)
  end
  local parts = {}
  if json.is_array(value) then
    for index, item in ipairs(value) do
      parts[index] = canonical.text(item)
    end
    return "[" .. table.concat(parts, ",") .. "]"
  end
  for index, key in ipairs(sorted_keys(value)) do
    parts[index] = json.encode(key) .. ":" .. canonical.text(value[key])
  end
  return "{" .. table.concat(parts, ",") .. "}"
end

function canonical.start()
  return { text = json.null }
end

function canonical.step(_, _, command)
  local value = json.only_field(command, "value")
  if value == nil then
    error({ code = "invalid_command", message = "not a command: " .. json.encode(command) })
  end
  local written, text = pcall(canonical.text, value)
  if not written then
    error({ code = "invalid_command", message = text })
  end
  return { text = text }
end

function canonical.restore(_, saved)
  return saved
end

return canonical
