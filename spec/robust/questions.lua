-- All that can be asked of a function, as a list of `{ name, ask }`. `ask(f)` gives text.

local function text_of(...)
  local words = table.pack(...)
  for index = 1, words.n do
    words[index] = tostring(words[index])
  end
  return table.concat(words, " ")
end

local function steps(step, seen)
  if not step or seen[step] then
    return ""
  end
  seen[step] = true
  local parts = { text_of(step.rule, step.subject, step.result) }
  for index, premise in ipairs(step.premises) do
    parts[index + 1] = steps(premise, seen)
  end
  return "(" .. table.concat(parts, " ") .. ")"
end

local function count_text(count)
  return text_of(count.exact, count.max, count.symbolic_max, count.multiple, count.predicate)
    .. text_of(count.never, count.obstacle and count.obstacle.rule)
end

local OF_VALUES = {
  expr = function(f, name)
    return f:expr(name)
  end,
  classic = function(f, name)
    return f:expr(name, { extended = false })
  end,
  ranges = function(f, name)
    local e = f:expr(name)
    return text_of(e:range_text "signed", e:range_text "unsigned", e:multiple())
  end,
  exit = function(f, name)
    return text_of(f:exit_value(name), f:expr(name):at_scope())
  end,
  derivation = function(f, name)
    return steps(f:derivation(name), {})
  end,
  built = function(f, name)
    local e = f:expr(name)
    e = e.type:find "^ptr" and e:ptrtoaddr() or e
    return text_of(e:zext(e.width + 8), (e + 1):sext(e.width + 8), (e * e):refold())
  end,
  guarded = function(f, name)
    local view, e = f:at(f:value(name).block), f:expr(name)
    return text_of(view:simplify(e), view:range(e))
  end,
}

local OF_LOOPS = {
  count = function(loop)
    return count_text(loop:count())
  end,
  assumed = function(loop)
    return count_text(loop:count { assume = true })
  end,
  finite = function(loop)
    return count_text(loop:count { finite = true })
  end,
  derivation = function(loop)
    return steps(loop:count():derivation(), {})
  end,
  guards = function(loop)
    return text_of(table.unpack(loop:on_backedge().conditions))
  end,
}

return function(sample)
  local questions = {}
  local function add(name, ask)
    questions[#questions + 1] = {
      name = name,
      ask = function(f)
        return tostring(ask(f))
      end,
    }
  end
  for _, value in ipairs(sample:values()) do
    for kind, ask in pairs(value.name and value.block and sample:expr(value) and OF_VALUES or {}) do
      add(kind .. " of " .. value.name, function(f)
        return ask(f, value.name)
      end)
    end
  end
  for _, loop in ipairs(sample:loops()) do
    local name = loop.name
    for kind, ask in pairs(OF_LOOPS) do
      add(kind .. " of the loop " .. name, function(f)
        return ask(f:loop(name))
      end)
    end
  end
  table.sort(questions, function(a, b)
    return a.name < b.name
  end)
  return questions
end
