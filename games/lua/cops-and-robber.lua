-- Cops and robber. The setup is the number of cops, and the edges.
--   grundy solve cops-and-robber.lua 1 a-b b-c c-d d-a
--   grundy solve cops-and-robber.lua 1 '[[0,1],[1,2],[2,3],[3,0]]'

game.title = "Cops and Robber"
game.rules = "The cops choose their vertices, and then the robber does. In turn, each cop and then the robber "
  .. "moves along an edge or stays. The cops win on the robber's vertex; a draw means that the robber escapes."
game.players = { "the police", "the robber" }

---@type table<string, table<string, boolean>> where one can go from each vertex
local reach = {}
---@type integer
local cops

-- Pieces 1 to `cops` are the cops, and the last is the robber. `at` holds those that are placed.
function start(count, ...)
  assert(math.type(count) and count >= 1, "expected the number of cops first, as in 1 a-b b-c")
  cops = count
  for _, edge in ipairs(table.concat({ ... }):find "%[" and game.list(...) or { ... }) do
    edge = type(edge) == "table" and table.concat(edge, "-") or edge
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

function game.picture(state)
  local graph = {}
  for from, neighbours in pairs(reach) do
    for to in pairs(neighbours) do
      if from <= to then graph[#graph + 1] = from == to and { from } or { from, to } end
    end
  end
  local placed = { table.unpack(state.at, 1, math.min(cops, #state.at)) }
  return { graph = graph, first = placed, second = state.at[cops + 1] }
end

function game.cells(_, vertex) return { vertex } end

function game.label(state, vertex)
  local piece = state.piece > cops and "robber" or "cop " .. state.piece
  return piece .. (vertex == state.at[state.piece] and " stays on " or " to ") .. vertex
end
