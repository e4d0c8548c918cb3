-- Every move loses: `quick` after 2 plies, `slow` after 6.
local next_of = { s = { "quick", "slow" }, quick = { "over" }, slow = { "a" },
  a = { "b" }, b = { "c" }, c = { "d" }, d = { "over" }, over = {} }
function start() return "s" end
function moves(v) return next_of[v] end
function score() return -1 end
