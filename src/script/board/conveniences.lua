-- The usual moves and tests. They use only what a script can, so copy one to make your own.

local b = {}

-- Inside b:move, such a step is a part of that move. Outside, it is a whole move.
---@param step function
local function move_or_part(step)
  return function(self, ...)
    if self:is_moving() then return step(self, ...) end
    local arguments = table.pack(...)
    self:move(function() step(self, table.unpack(arguments, 1, arguments.n)) end)
  end
end

-- The options of a step, none of them misspelt.
---@param known string
---@return table
local function options(given, known)
  if given ~= nil and (type(given) ~= "table" or getmetatable(given)) then
    error(("expected a table with some of %s, as in { to = b.empty }"):format(known), 0)
  end
  for key in pairs(given or {}) do
    if not (", " .. known .. ","):find(", " .. tostring(key) .. ",", 1, true) then
      error(("there is no option `%s`; this move takes %s"):format(tostring(key), known), 0)
    end
  end
  return given or {}
end

-- Chooses a piece, and then a cell among those that `reach` gives for it, and takes it there.
---@param reach function
local function carry(self, how, reach)
  local kind = self:either(self:kinds())
  local from = self:choose(self[kind] & (how.from or self.mine))
  local to = self:choose(reach(from) & (how.to or self.empty), how.joint)
  self:remove(from)
  self:put(to, kind)
  return to, from
end

b.place = move_or_part(function(self, cells, kind)
  local cell = self:choose(cells or self.empty)
  self:put(cell, kind)
  return cell
end)

b.drop = move_or_part(function(self, kind)
  return self:place(self.empty - self.empty:shift "north", kind)
end)

b.step = move_or_part(function(self, how)
  how = options(how, "from, along, to, joint")
  return carry(self, how, function(from) return from:shift(how.along) end)
end)

b.slide = move_or_part(function(self, how)
  how = options(how, "from, along, through, to, joint")
  return carry(self, how, function(from) return from:ray(how.along, how.through) end)
end)

b.hop = move_or_part(function(self, how)
  how = options(how, "from, along, over, to, capture, joint")
  local over, directions = how.over or self.theirs, self:directions(how.along)
  local to, from = carry(self, how, function(from)
    local beyond = self.none
    for _, direction in ipairs(directions) do beyond = beyond | (from:shift(direction) & over):shift(direction) end
    return beyond
  end)
  local between = self.none
  for _, direction in ipairs(directions) do
    between = between | from:shift(direction) & to:shift(self:reverse(direction))
  end
  between = self:choose(between & over, false)
  if how.capture ~= false then self:remove(between) end
  return to, from, between
end)

b.capture = move_or_part(function(self, cells)
  local cell = self:choose(cells or self.theirs, "x")
  self:remove(cell)
  return cell
end)

-- The opponent's pieces that lie in an unbroken line between `cell` and one of the mover's.
function b:flanked(cell, along)
  local mine, theirs, all = self.mine - cell, self.theirs, self.none
  for _, direction in ipairs(self:directions(along or "around")) do
    local seen = cell:ray(direction, theirs)
    all = all | seen & seen:meets(mine)
  end
  return all & theirs
end

-- The empty cells from which the mover would flank something.
function b:flanking(along)
  local mine, theirs, all = self.mine, self.theirs, self.none
  for _, direction in ipairs(self:directions(along or "around")) do
    local back = self:reverse(direction)
    all = all | (mine:shift(back) & theirs):ray(back, theirs)
  end
  return all & self.empty
end

-- The groups among `cells` that have no empty cell beside them.
function b:surrounded(cells, along)
  return cells - self.empty:shift(along):flood(cells, along)
end

-- Whether one group among `cells` touches each of some edges or sets.
function b:connects(cells, goals, along)
  if type(goals) ~= "table" or getmetatable(goals) then error("expected a list of edges or sets, as in { \"north\", \"south\" }", 0) end
  local groups = self.all
  for _, goal in ipairs(goals) do
    groups = groups & (type(goal) == "string" and self:edge(goal) or goal):flood(cells, along)
  end
  return groups:any()
end

return b
