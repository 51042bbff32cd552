-- The commands, in the order of the help text. Each is the module `scev.cli.commands.NAME`, which
-- returns a `scev.cli.Command` and is loaded only when it runs.

---@class scev.cli.Command
---@field configure fun(parser: table) declares the arguments to an argparse parser
---@field run fun(arguments: table): integer? does the work; the exit status is 0 if it gives none
---@field defaults? table what the parser gives, beside `files`, where there are no options
---@field rewrite? fun(word: string): string respells a word that argparse would not accept

---@type { name: string, summary: string }[]
return {
  { name = "summary", summary = "Describe each loop for people. `scev FILE` does the same." },
  { name = "why", summary = "Explain each count, or what stands in its way." },
  { name = "cost", summary = "Give how often each loop's body runs, and how that grows." },
  { name = "deps", summary = "List dependences, and say which loops are parallel." },
  { name = "lint", summary = "Find loops that overrun an array, overflow or never end." },
  { name = "print", summary = "Print what opt -passes='print<scalar-evolution>' would." },
  { name = "repl", summary = "Start Lua with the module and a context ready." },
  { name = "notebook", summary = "Install a Jupyter kernel for Lua with the module." },
  { name = "delinearize", summary = "Recover array sizes and subscripts from addresses." },
  { name = "gvn", summary = "Remove redundant instructions, or list equal values." },
  { name = "check", summary = "Run each function, and list the claims that a run refutes." },
  { name = "diff", summary = "List the facts that changed between files, or along a dump." },
  { name = "smt", summary = "Write claims as SMT-LIB, and prove them with z3." },
  { name = "instrument", summary = "Write a module back with a run-time check of each claim." },
}
