-- The card game, with a table for a state.
game.rewards = true

---@type integer[]
local cards = {}

function start(n)
  for i = 1, n do cards[i] = i * i * 7919 % 10007 end
  return { 1, n }
end

function moves(state)
  if state[1] > state[2] then return {} end
  return { 0, 1 }
end

function play(state, side)
  local left, right = state[1], state[2]
  if side == 0 then return { left + 1, right }, cards[left] end
  return { left, right - 1 }, cards[right]
end

function score(_) return 0 end
