-- `game.list`: reads the words of a setup as a list, in the forms that problem statements use.

local error, select, tonumber, tostring, type = error, select, tonumber, tostring, type
local concat, remove, tointeger = table.concat, table.remove, math.tointeger
local find, format, gsub, match, sub = string.find, string.format, string.gsub, string.match, string.sub

local CLOSERS = { ["["] = "]", ["("] = ")", ["{"] = "}" }
local TRUTHS = { ["true"] = true, True = true, ["false"] = false, False = false }

-- Whether `run` reads as one number with its thousands marked, such as `1,000`.
---@param run string
---@return boolean
local function has_thousands(run)
  local head, groups = gsub(run, ",%d%d%d", "")
  return groups > 0 and find(head, "^%-?[1-9]%d?%d?,?$") ~= nil and not find(run, ",%d%d%d%d")
end

-- As in any setup, a word is an integer only if it prints back the same.
---@param word string
---@return (integer|boolean|string)?
local function item(word)
  local number = tonumber(word)
  if TRUTHS[word] ~= nil then return TRUTHS[word] end
  if not number then return word end
  if not find(word, "^[-+]?%d+$") or tostring(tointeger(number)) ~= tostring(number) then return nil end
  return tostring(number) == word and number or word
end

---@param ... string|integer
---@return table
return function(...)
  local words = { ... }
  for place = 1, select("#", ...) do words[place] = tostring(words[place]) end
  -- Web pages have spaces and minus signs of their own.
  local text = gsub(gsub(gsub(concat(words, " "), "\u{a0}", " "), "\u{2212}", "-"), "^%s*Input:", "")
  local list, outer, at = {}, {}, 1
  local function fail(cause, ...)
    error(format("cannot read the list at `%s`: " .. cause, match(sub(text, at, at + 19), "[^\r\n]*"), ...), 3)
  end
  while find(text, "[^%s,;]", at) do
    if find(text, "^%s*,%s*,", at) then fail "an item is missing between two commas" end
    local is_new_word = at == 1 or find(text, "^[,;]?%s", at)
    at = find(text, "[^%s,;]", at)
    local mark, after_name = sub(text, at, at), #outer == 0 and match(text, "^[%a_][%w_]*%s*=()", at)
    if after_name then
      at = after_name
    elseif CLOSERS[mark] then
      outer[#outer + 1] = { list = list, at = at, closer = CLOSERS[mark] }
      list[#list + 1] = {}
      list, at = list[#list], at + 1
    elseif find(mark, "[%])}]") then
      local open = remove(outer)
      if not open or open.closer ~= mark then fail("this `%s` closes nothing", mark) end
      list, at = open.list, at + 1
    elseif mark == '"' or mark == "'" then
      local close = find(text, mark, at + 1, true) or fail "the quote is never closed"
      list[#list + 1], at = sub(text, at + 1, close - 1), close + 1
    else
      local word = match(text, "^[^%s,;%[%](){}]+", at)
      if #outer == 0 and is_new_word and has_thousands(match(text, "^%S+", at)) then
        fail "it may be one number or several; write one without commas, and several in [brackets]"
      elseif item(word) == nil then
        fail("`%s` is not a whole number of 64 bits; put it in quotes if it is text", word)
      end
      list[#list + 1], at = item(word), at + #word
    end
  end
  if #outer > 0 then
    at = outer[#outer].at
    fail "this bracket is never closed"
  end
  return #list == 1 and type(list[1]) == "table" and list[1] or list
end
