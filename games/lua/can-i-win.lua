-- LeetCode 464, Can I Win. Pick unused numbers from 1 to MOST; who brings the sum to TARGET wins.
--   grundy solve can-i-win.lua MOST TARGET

game.acyclic = true

---@type integer, integer
local most, target

-- Bit n of `used` is set once n has been picked.
function start(m, t)
  most, target = m, t
  return { used = 0, sum = 0 }
end

local function reached(state) return state.used ~= 0 and state.sum >= target end

function moves(state)
  local free = {}
  for n = reached(state) and 0 or most, 1, -1 do
    if state.used & 1 << n == 0 then free[#free + 1] = n end
  end
  return free
end

function play(state, n)
  return { used = state.used | 1 << n, sum = state.sum + n }
end

-- If the numbers run out first, nobody wins.
function score(state) return reached(state) and -1 or 0 end
