return {
  -- How often does the body of `clear` run, for any n?
  clear = "max(n, 0)",
  -- How often does the body of `every_third` run, for n >= 1?
  every_third = "floor(n / 3)",
  -- What is `s` at the top of iteration i of `odd_numbers`?
  odd_numbers = "i^2",
}
