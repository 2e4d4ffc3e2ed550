return {
  start = function(_, seed) return seed end,
  step = function(_, state) return state + 1 end,
  save = function(state) return { shown = { half = state // 2 } } end,
}
