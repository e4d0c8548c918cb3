-- The card game, with both ends packed into an integer.
game.rewards = true

---@type integer[]
local cards = {}

function start(n)
  for i = 1, n do cards[i] = i * i * 7919 % 10007 end
  return 1 << 16 | n
end

function moves(state)
  if state >> 16 > state & 0xffff then return {} end
  return { 0, 1 }
end

function play(state, side)
  if side == 0 then return state + (1 << 16), cards[state >> 16] end
  return state - 1, cards[state & 0xffff]
end

function score(_) return 0 end
