-- USACO November 2009, A Coin Game. Take coins off the top of a stack: one or two at first, and
-- then up to twice as many as the opponent just took. The value is the first player's lead, so
-- the contest's answer is (the sum of the coins + the value) / 2.
--   grundy solve coin-game.lua COINS...

game.rewards = true
game.acyclic = true

---@type table<integer, integer> the sum of the first n coins
local sums = { [0] = 0 }

function start(...)
  for n, coin in ipairs { ... } do sums[n] = sums[n - 1] + coin end
  return { gone = 0, most = 2 }
end

function moves(state)
  local legal = {}
  for take = 1, math.min(state.most, #sums - state.gone) do legal[take] = take end
  return legal
end

function play(state, take)
  local gone = state.gone + take
  return { gone = gone, most = math.min(2 * take, #sums - gone) }, sums[gone] - sums[state.gone]
end

function score(_) return 0 end
