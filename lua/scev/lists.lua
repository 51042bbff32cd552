-- The operations on lists that Lua's table library lacks.

local lists = {}

---Adds the items of `more` to the end of `list`.
---@generic T
---@param list T[]
---@param more T[]
---@return T[] list
function lists.append(list, more)
  return table.move(more, 1, #more, #list + 1, list)
end

---@generic T
---@param list T[]
---@return T[]
function lists.copy(list)
  return table.move(list, 1, #list, 1, {})
end

---A new list of the items that pass a test.
---@generic T
---@param list T[]
---@param test fun(item: T): any
---@return T[]
function lists.filter(list, test)
  local kept = {}
  for _, item in ipairs(list) do
    if test(item) then
      kept[#kept + 1] = item
    end
  end
  return kept
end

---The first item that passes a test.
---@generic T
---@param list T[]
---@param test fun(item: T): any
---@return T?
function lists.find(list, test)
  for _, item in ipairs(list) do
    if test(item) then
      return item
    end
  end
  return nil
end

---Whether every item passes a test. It stops at the first that fails.
---@generic T
---@param list T[]
---@param test fun(item: T): any
---@return boolean
function lists.all(list, test)
  for _, item in ipairs(list) do
    if not test(item) then
      return false
    end
  end
  return true
end

---@generic T
---@param list T[]
---@return table<T, true>
function lists.set(list)
  local set = {}
  for _, item in ipairs(list) do
    set[item] = true
  end
  return set
end

---Sorts items into groups by a key. Each group is a list, with its key in the field `key`.
---@generic T
---@param list T[]
---@param key_of fun(item: T, index: integer): any nil or false leaves the item out
---@return table[] groups in the order in which their keys first occur
---@return table<any, table> by_key
function lists.group(list, key_of)
  local groups, by_key = {}, {}
  for index, item in ipairs(list) do
    local key = key_of(item, index)
    if key then
      local group = by_key[key]
      if not group then
        group = { key = key }
        by_key[key], groups[#groups + 1] = group, group
      end
      group[#group + 1] = item
    end
  end
  return groups, by_key
end

return lists
