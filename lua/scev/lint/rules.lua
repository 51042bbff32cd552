-- The rules of `scev lint`: their names in order, and by name what each finds.

return {
  "out-of-bounds",
  "overflow",
  "never-ends",
  "narrow-counter",
  ["out-of-bounds"] = "An access leaves its array whenever the loop's tests let it get that far.",
  ["overflow"] = "A loop can end only through the undefined overflow of a counter.",
  ["never-ends"] = "An exit test of a loop can never fail.",
  ["narrow-counter"] = "A counter cannot reach some values of its wider bound.",
}
