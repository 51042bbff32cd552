local assert = require "scev.busted"
local scev = require "scev"
local shell = require "spec.support.shell"

describe("the textbook algorithm", function()
  local source = shell.read "spec/cost/textbook.txt"
  local module = assert(scev.c(source))

  for name, remark in source:gmatch "\n%w[%w_ ]* ([%w_]+)%([^\n]*{ // ([^\n]*)" do
    local order = remark:match "found (.*)" or remark
    it(("%s has the order %s"):format(name, order), function()
      if order == "none" then
        assert.is_nil(module:func(name):cost().order)
      else
        assert.has_order(order, module:func(name))
      end
    end)
  end
end)
