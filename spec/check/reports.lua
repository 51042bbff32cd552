-- A small loop, and reports about it in opt's format that say whatever a spec wants.

local reports = {}

reports.COUNT_UP = [[
define void @f(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ne i8 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
]]

reports.HEADING = "Printing analysis 'Scalar Evolution Analysis' for function 'f':\n"

function reports.value(name, opcode, says)
  return ("%s  %s = %s i8\n  -->  %s\n"):format(reports.HEADING, name, opcode, says)
end

function reports.loop(says)
  return ("%sLoop %%loop: %s\n"):format(reports.HEADING, says)
end

local function of_i(says)
  return reports.value("%i", "phi", says)
end

local function predicated(count, ...)
  local lines = "Predicated backedge-taken count is %s\n Predicates:\n    %s"
  return reports.loop(lines:format(count, table.concat({ ... }, "\n    ")))
end

reports.predicated = predicated

local OR_ZERO = ", actual taken count either this or zero."

-- False reports about COUNT_UP: the kind of claim, the report, and the least %n that refutes it.
reports.FALSE = {
  { "value", of_i "{0,+,2}<%loop>", 1 },
  { "value", of_i "{0,+,1}<nsw><%loop>", -1 },
  { "value", of_i "{0,+,1}<%loop>(u nsw)", -1 },
  { "value", of_i "(-100 + (100 + {0,+,1}<%loop>)<nsw>)", -1 },
  { "value", of_i "(-1 * {0,+,-1}<%loop>)<nuw>", 1 },
  { "value", of_i "({0,+,1}<%loop> + (0 * {0,+,64}<nw><%loop>))", -1 },
  { "value", of_i "({0,+,1}<%loop> + (0 * {0,+,0,+,1}<nuw><%loop>))", -1 },
  { "value", of_i "({0,+,1}<%loop> + (0 /u %n))", 0 },
  { "value", of_i "%i U: full-set S: full-set  -->  %n", 1 },
  { "range", of_i "%i U: [0,-1) S: full-set", -1 },
  { "range", of_i "%i U: full-set S: empty-set", 0 },
  { "exit value", of_i "%i\t\tExits: (0 smax %n)", -1 },
  { "count", reports.loop "backedge-taken count is (%n umin -2)", -1 },
  { "count", reports.loop "backedge-taken count is (1 umax %n)", 0 },
  { "count", reports.loop "Unpredictable count.\n  exit count for loop: i8 0", 1 },
  { "count", reports.loop "Unpredictable count.\n  exit count for : i8 0", 1 },
  { "max", reports.loop "constant max backedge-taken count is i8 -2", -1 },
  { "max", reports.loop "symbolic max backedge-taken count is (%n /u 2)", 1 },
  { "max", reports.loop "symbolic max backedge-taken count is ((%n * %n) /u 0)", 0 },
  { "trip multiple", reports.loop "Trip multiple is 2", 0 },
  { "never", reports.loop "Never ends.", 0 },
  {
    "max or zero",
    reports.loop("constant max backedge-taken count is i8 -1" .. OR_ZERO),
    1,
  },
  {
    "count",
    predicated("i8 7", "Compare predicate: %n sgt) 6"),
    8,
  },
  {
    "count",
    predicated("i8 7", "{%n,+,1}<%loop> Added Flags: <nusw>"),
    0,
  },
}

reports.TRUE = {
  of_i "{0,+,1}<nuw><%loop> U: full-set S: full-set\t\tExits: %n",
  of_i "({0,+,1}<%loop> + (0 * (%n umin_seq (1 /u %n))))",
  of_i "select(i8 %n eq 0, 0, ({0,+,1}<%loop> * (%n /u %n)))",
  of_i "({0,+,1}<%loop> + (0 * {0,+,(1 /u %n)}<%loop>))", -- iteration 0 reads no step
  reports.loop "backedge-taken count is (zext i8 %n to i9)",
  predicated("i8 7", "Equal predicate: %n == 7"),
  predicated("(0 smax %n)", "Compare predicate: %n sge) 0"),
  predicated(
    "(%n umin 127)",
    "{%n,+,1}<%loop> Added Flags: <nusw>",
    "{-128,+,(2 + (0 * %n))}<%loop> Added Flags: <nssw>",
    "Compare predicate: %n ult) -128"
  ),
}

return reports
