-- CSES 1729, Stick Game. Remove one of the allowed numbers of sticks; the last to remove wins.
--   grundy solve stick-game.lua STICKS ALLOWED...

---@type integer[]
local allowed

function start(sticks, ...)
  allowed = { ... }
  return sticks
end

function moves(sticks)
  local legal = {}
  for _, take in ipairs(allowed) do
    if take <= sticks then legal[#legal + 1] = take end
  end
  return legal
end

function play(sticks, take) return sticks - take end

function score(_) return -1 end
