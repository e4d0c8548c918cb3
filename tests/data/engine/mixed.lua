-- From "a": "cash" wins 1 point and ends the game; "wait" leads to a pointless loop.
-- "b" is "a" with its moves in the other order.
game.rewards = true
function start(s) return s end
local M = { a = { "cash", "wait" }, b = { "wait", "cash" }, loop = { "wait" }, over = {} }
function moves(s) return M[s] end
function play(_, m) if m == "cash" then return "over", 1 end return "loop" end
function score() return 0 end
