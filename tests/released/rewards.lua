-- Each stone is a point, and one that leaves an odd number is another turn. It has the other kinds
-- of picture, and needs every name of the sandbox.
game.rewards = true

assert(math and string and table and utf8 and error and getmetatable and ipairs and next and pairs)
assert(pcall and print and rawequal and rawget and rawlen and rawset and select and setmetatable)
assert(tonumber and tostring and type and xpcall)

function start(stones) return stones end
function moves(stones) return stones > 0 and { "take" } or {} end
function play(stones) return stones - 1, 1, stones % 2 == 0 end
function score() return 0 end

function game.picture(stones)
  return ({
    { grid = { "X.O", ".#." } },
    { cards = { 5, "K" } },
    { graph = { { "a", "b" }, { "b", "c", "label" }, { "alone" } }, token = "a", directed = true },
  })[stones]
end
