-- Cops and robber. The cops choose their vertices, and then the robber does. In turn, each cop and
-- then the robber moves along an edge or stays. The cops win by sharing the robber's vertex; a
-- draw means that the robber escapes for ever.
--   grundy solve cops-and-robber.lua COPS EDGES...      as in: 1 a-b b-c c-d d-a

---@type table<string, table<string, boolean>> where one can go from each vertex
local reach = {}
---@type integer
local cops

-- Pieces 1 to `cops` are the cops, and the last is the robber. `at` holds those that are placed.
function start(count, ...)
  cops = count
  for _, edge in ipairs { ... } do
    local a, b = tostring(edge):match "(.+)%-(.+)"
    assert(a, "expected an edge such as a-b, found " .. edge)
    reach[a], reach[b] = reach[a] or { [a] = true }, reach[b] or { [b] = true }
    reach[a][b], reach[b][a] = true, true
  end
  return { at = {}, piece = 1 }
end

function moves(state)
  local legal = {}
  for cop = 1, cops do
    if state.at[cop] and state.at[cop] == state.at[cops + 1] then return legal end
  end
  for vertex in pairs(reach[state.at[state.piece]] or reach) do legal[#legal + 1] = vertex end
  return legal
end

function play(state, vertex)
  local piece = state.piece
  state.at[piece], state.piece = vertex, piece % (cops + 1) + 1
  return state, 0, piece < cops
end

function score(state) return state.piece <= cops and 1 or -1 end
