local examples = require "spec.support.examples"
local lfs = require "lfs"
local shell = require "spec.support.shell"

local pages = {}
for path in shell.output("find README.md docs -name '*.md' | sort"):gmatch "[^\n]+" do
  pages[#pages + 1] = path
end

describe("the docs:", function()
  for _, path in ipairs(pages) do
    it(path .. " shows true examples", function()
      local lacked = examples.run(path, shell.read(path))
      if lacked then
        pending("some examples need " .. lacked)
      end
    end)
  end

  local function has_heading(page, anchor)
    for heading in ("\n" .. shell.read(page)):gmatch "\n#+ ([^\n]+)" do
      if heading:lower():gsub("[^%w -]", ""):gsub(" ", "-") == anchor then
        return true
      end
    end
  end

  it("links lead to files and headings", function()
    for _, path in ipairs(pages) do
      local prose = shell.read(path):gsub("```.-```", ""):gsub("`.-`", "")
      for file, anchor in prose:gmatch "%]%(([^):#]*)#?([^):]*)%)" do
        local target = file == "" and path or (path:match "^.*/" or "") .. file
        local is_there = lfs.attributes(target) and (anchor == "" or has_heading(target, anchor))
        assert(is_there, ("%s links to %s#%s"):format(path, file, anchor))
      end
    end
  end)

  it("the README lists each page", function()
    local readme = shell.read "README.md"
    for _, path in ipairs(shell.list("docs", "%.md$")) do
      assert(readme:find("(" .. path .. ")", 1, true), "the README does not list " .. path)
    end
  end)
end)

describe("the runner of examples", function()
  local function run(...)
    return examples.run("page", "```" .. table.concat({ ... }, "\n```\n```") .. "\n```")
  end

  it("carries locals and files from block to block", function()
    assert.is_nil(run("lua\nlocal x = 6", "lua\nprint(x, 7) --> 6   7"))
    assert.is_nil(run("text file=a\none\ntwo\nthree", "console\n$ cat \\\n a\n...\nth...e"))
    assert.is_nil(run "console\n$ cat <<'END'\n$ text\nEND\n... text")
  end)

  it("refuses wrong, missing and surplus output, and errors", function()
    for block, message in pairs {
      ["lua\nprint(1) --> 2"] = "page:1: the page says",
      ["lua\nprint(1)"] = "page:1: the page says",
      ["lua\n--> 1"] = "page:1: the page says",
      ["lua\n\nassert(false, 'broken')"] = "page:3: broken",
      ["console\n$ echo a\na\n$ echo b >&2\n...\nc"] = "page:4: the page says",
      ["console\n$ exit 99"] = "page:2: status 99",
    } do
      local finished, problem = pcall(run, block)
      assert.is_false(finished)
      assert.matches(message, problem, 1, true)
    end
  end)

  it("leaves out what is marked", function()
    assert.is_nil(run("lua ignore\nerror()", "sh\nexit 9"))
    assert.equal("no-such-program", run "console needs=no-such-program\n$ exit 9")
  end)
end)
