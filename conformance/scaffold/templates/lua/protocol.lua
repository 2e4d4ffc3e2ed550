-- Adapter protocol, version 1. Adding a suite changes nothing here.
--
-- An engine is a table of functions over the values of json.lua:
--   start(config, seed)           returns the state at step 0
--   step(config, state, command)  returns the next state: a new one, or the same one changed
--   digest(config, state)         optional; returns the state's canonical text
-- It refuses a whole case with error({ code = ..., message = ..., detail = ... }).

local json = require("json")

local protocol = {}

local function play(engine, request, case)
  local config, state = request.config, case.state
  if state == nil then
    state = engine.start(config, case.seed)
  end
  local first_traced = request.trace and (request.from or 0) or math.huge
  local states = json.array()
  for index, command in ipairs(case.commands) do
    if index > first_traced then
      -- A copy: the next step may change the state in place.
      states[#states + 1] = json.decode(json.encode(state))
    end
    state = engine.step(config, state, command)
  end
  states[#states + 1] = state
  return { states = states, digest = engine.digest and engine.digest(config, state) }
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
    local suites = json.array()
    for name in pairs(engines) do
      suites[#suites + 1] = name
    end
    return { protocol = 1, language = "lua", suites = suites, capabilities = { "restore" } }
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
