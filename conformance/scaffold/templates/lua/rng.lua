-- The suite rng, and MINSTD for other engines to draw from. Its functions advance the field `rng` of
-- the state that they are given.

local json = require("json")

local MODULUS = 2147483647
local MULTIPLIER = 48271

local rng = {}

function rng.check_seed(seed)
  if not json.is_integer_in(seed, 1, MODULUS - 1) then
    local message = ("the seed must be an integer in 1..%d, not %s"):format(MODULUS - 1, json.encode(seed))
    error({ code = "invalid_seed", message = message })
  end
end

function rng.next(state)
  state.rng = state.rng * MULTIPLIER % MODULUS
  return state.rng
end

function rng.below(state, bound)
  return rng.next(state) % bound
end

function rng.shuffle(state, items)
  for i = #items, 2, -1 do
    local j = rng.below(state, i) + 1
    items[i], items[j] = items[j], items[i]
  end
end

function rng.start(_, seed)
  rng.check_seed(seed)
  return { rng = seed, output = json.null }
end

local function matches(command, name, lowest, highest)
  return json.is_integer_in(json.only_field(command, name), lowest, highest)
end

function rng.step(_, state, command)
  if command == "next" then
    state.output = rng.next(state)
  elseif matches(command, "below", 1, MODULUS - 1) then
    state.output = rng.below(state, command.below)
  elseif matches(command, "shuffle", 0, 1000) then
    state.output = json.array()
    for i = 1, command.shuffle do
      state.output[i] = i - 1
    end
    rng.shuffle(state, state.output)
  elseif matches(command, "skip", 1, 10000) then
    for _ = 1, command.skip do
      state.output = rng.next(state)
    end
  else
    error({ code = "invalid_command", message = "not a command: " .. json.encode(command) })
  end
  return state
end

function rng.restore(_, saved)
  return saved
end

return rng
