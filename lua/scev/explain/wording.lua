-- The sentences of rules as they are said of source code, whose author knows no poison and no
-- blocks. A rule that is not listed has one sentence for both.

---@type table<string, string>
return {
  ["count.exit"] = "The loop goes on past the test at {block} while {subject}.",
  ["count.float"] = "The floating-point counter at {block} is never rounded, so it passes its "
    .. "bound after {result} steps, as an integer would.",
  ["count.guard"] = "{subject} may have overflowed where the loop is left before it is used, so "
    .. "the count reads it only after that test: {result}.",
  ["count.run"] = "All that the test at {block} depends on starts from constants, so the loop "
    .. "was run.",
  ["count.must-end"] = "Unless {subject}, the loop would run for ever or overflow, and the "
    .. "language leaves both undefined here.",
  ["extend.witness"] = "{overflow} is undefined, so {place} does not wrap, and {subject} is "
    .. "widened operand by operand, to {result}.",
  ["flag.increment"] = "{overflow} is undefined, so {subject} does not wrap.",
  ["flag.undefined"] = "{overflow} is undefined, so {subject} does not wrap.",
  ["guard.holds"] = "{subject} holds here, by the test at {block}.",
  ["memory.object-size"] = "The access at {block} runs on every iteration, and after {result} "
    .. "iterations it would leave the {detail} bytes of {subject}, which is undefined behaviour.",
  ["unknown.may-not-end"] = "The test at {block} never ends the loop unless {subject}. Where that "
    .. "holds, the count is {result}.",
  ["unknown.never"] = "The test at {block} never ends the loop.",
  ["unknown.not-a-test"] = "The exit at {block} has no condition that could be solved.",
  ["unknown.poison-step"] = "The count would be {result}, but {subject} may have overflowed where "
    .. "another exit leaves before it is used, so the count could not be computed safely.",
  ["unknown.skipped-exit"] = "The exit at {block} is tested on some iterations only.",
  ["value.operation"] = "{place} is {result}.",
}
