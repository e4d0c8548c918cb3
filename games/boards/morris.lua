game.title = "Morris"
local FLYING = true
game.rules = "Place your men, then step along the lines. Three in a line are a mill, and take a man: "
  .. "one outside any mill, if there is one. You lose with two men, or without a move."
  .. (FLYING and " In the game of nine, your last three men fly to any empty point." or "")

local THREE = { "a1 b1 c1", "a2 b2 c2", "a3 b3 c3", "a1 a2 a3", "b1 b2 b3", "c1 c2 c3", "a1 b2 c3", "c1 b2 a3" }
local SIX = { "a1 c1 e1", "b2 c2 d2", "b4 c4 d4", "a5 c5 e5", "a1 a3 a5", "b2 b3 b4", "d2 d3 d4", "e1 e3 e5",
  "c1 c2", "c4 c5", "a3 b3", "d3 e3" }
local NINE = { "a1 d1 g1", "b2 d2 f2", "c3 d3 e3", "a4 b4 c4", "e4 f4 g4", "c5 d5 e5", "b6 d6 f6", "a7 d7 g7",
  "a1 a4 a7", "b2 b4 b6", "c3 c4 c5", "d1 d2 d3", "d5 d6 d7", "e3 e4 e5", "f2 f4 f6", "g1 g4 g7" }

---@param men 3|5|6|9
function game.board(men)
  local b = game.graph(assert(({ [3] = THREE, [5] = SIX, [6] = SIX, [9] = NINE })[men], "the men are 3, 5, 6 or 9"))
  b:counter("hand", men)
  local function take_for_a_mill(point)
    local loose = b.theirs - b.theirs:lines(3)
    b:when(b.mine:lines(3):meets(point), function() b:capture(loose:any():pick(loose, b.theirs)) end)
  end
  b:move(function() b.hand = b.hand - 1; take_for_a_mill(b:place()) end)
  b:move(function()
    b:require(b.hand:is(0))
    local from = b:choose(b.mine)
    local reach = from:shift()
    if FLYING and men == 9 then reach = reach | b.all & b.mine:count():is(3) end
    local to = b:choose(reach & b.empty)
    b:remove(from)
    b:put(to)
    take_for_a_mill(to)
  end)
  b:win((b.theirs:count() + b.their_hand):below(3))
  return b
end
