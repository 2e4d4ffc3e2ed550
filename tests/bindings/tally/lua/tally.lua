local canonical = require("canonical")
local json = require("json")

local tally = {}

function tally.start(_, seed)
  return { total = seed, pastTotals = json.array() }
end

function tally.step(config, state, command)
  if command > config.stepLimit then
    error({ code = "too_far", detail = command })
  end
  table.insert(state.pastTotals, state.total)
  state.total = state.total + command
  return state
end

function tally.digest(_, state)
  return canonical.text(state.pastTotals)
end

function tally.moves(config, state)
  return #state.pastTotals < 30 and { -1, config.stepLimit } or {}
end

function tally.restore(_, saved)
  return saved
end

return tally
