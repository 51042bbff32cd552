-- scev repl

---@type scev.cli.Command
return {
  configure = function(parser)
    parser:epilog "History is kept in ~/.scev_history, or in the file that SCEV_HISTORY names."
  end,
  run = function()
    require "scev.interactive.repl"()
  end,
}
