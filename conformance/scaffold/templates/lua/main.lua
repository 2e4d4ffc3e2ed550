-- Offers this folder's engines to the conformance harness.

assert(math.type, "this binding needs the 64-bit integers of Lua 5.3 or later")
package.path = arg[0]:match("^(.-)[^/\\]*$") .. "?.lua;" .. package.path

-- To add a suite, write its engine beside rng.lua, then list it here and in conformance.toml.
require("protocol").serve({
  canonical = require("canonical"),
  rng = require("rng"),
})
