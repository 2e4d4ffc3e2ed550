-- Adapter protocol, version 1. Adding a suite changes nothing here.
--
-- An engine is a table of functions over the values of json.lua:
--   start(config, seed)           returns the state at step 0
--   step(config, state, command)  returns the next state: a new one, or the same one changed
--   digest(config, state)         optional; returns the state's canonical text
--   moves(config, state)          optional; lists the legal commands, and none once the game is over
--   save(state)                   optional; returns what to write in place of the state itself
--   restore(config, saved)        optional; makes a state from what was written of it
-- It refuses a whole case with error({ code = ..., message = ..., detail = ... }).

local json = require("json")

local protocol = {}

-- By number, the state of each game that the harness may go on with.
local games = {}

local function capabilities(engine)
  local names = { "continue", "digests" }
  if engine.moves then
    names[#names + 1] = "moves"
  end
  if engine.restore then
    names[#names + 1] = "restore"
  end
  return names
end

local function copy(value)
  return json.decode(json.encode(value))
end

local function saved(engine, state)
  if engine.save then
    return engine.save(state)
  end
  return state
end

local function digest_or_checksum(engine, request, state)
  if not request.checksum then
    return engine.digest and engine.digest(request.config, state) or json.null
  end
  local value = saved(engine, state)
  for _, key in ipairs(request.checksum) do
    value = type(value) == "table" and value[key] or json.null
  end
  return copy(value)
end

local function begin(engine, config, case)
  if case.seed ~= nil then
    return engine.start(config, case.seed)
  elseif case.state == nil then
    return games[case.game]
  end
  return engine.restore(config, case.state)
end

local function play(engine, request, case)
  local config, last = request.config, #case.commands
  local state = begin(engine, config, case)
  local first_traced = request.trace and (request.from or 0) or last
  local states, digests = json.array(), case.digests and json.array()
  for step = 0, last do
    if step > 0 then
      state = engine.step(config, state, case.commands[step])
    end
    if step >= first_traced then
      -- A copy wherever a later step may change the state in place.
      local written = saved(engine, state)
      states[#states + 1] = (step < last or case.game) and copy(written) or written
    end
    if digests and step == case.digests[#digests + 1] then
      digests[#digests + 1] = digest_or_checksum(engine, request, state)
    end
  end
  if case.game then
    games[case.game] = state
  end
  return {
    states = states,
    digest = engine.digest and engine.digest(config, state),
    digests = digests,
    moves = request.moves and copy(engine.moves(config, state)) or nil,
  }
end

local function run(engine, request)
  local results = json.array()
  for index, case in ipairs(request.cases) do
    -- debug.traceback leaves a table as it is, and adds the stack to anything else.
    local played, result = xpcall(play, debug.traceback, engine, request, case)
    if played then
      results[index] = result
    elseif type(result) == "table" and result.code then
      results[index] = { error = result.code, message = result.message, detail = result.detail }
    else
      error(result, 0)
    end
  end
  return results
end

local function answer(engines, request)
  if request.op == "hello" then
    local suites, offered = json.array(), {}
    for name, engine in pairs(engines) do
      suites[#suites + 1] = name
      offered[name] = capabilities(engine)
    end
    return { protocol = 1, language = "lua", suites = suites, suiteCapabilities = offered }
  end
  local engine = engines[request.suite] or error("no engine for the suite " .. request.suite)
  return { id = request.id, results = run(engine, request) }
end

--- Answers requests on standard input until it ends. Log with io.write, which goes to standard error.
function protocol.serve(engines)
  io.output(io.stderr)
  for line in io.stdin:lines() do
    io.stdout:write(json.encode(answer(engines, json.decode(line))), "\n")
    io.stdout:flush()
  end
end

return protocol
