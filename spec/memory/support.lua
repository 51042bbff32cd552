-- Builds small functions around memory, and compares what is claimed of them with runs.

local assert = require "luassert"
local scev = require "scev"

local support = {}

support.TAGS = [[
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!5 = !{!"outer", !3, i64 0, !4, i64 4}
!10 = !{!1, !1, i64 0}
!11 = !{!2, !2, i64 0}
!12 = !{!3, !3, i64 0}
!13 = !{!4, !2, i64 0}
!14 = !{!4, !2, i64 4}
!15 = !{!5, !2, i64 8}
]]

function support.func(text)
  return assert(scev.read(text)):func "f"
end

-- `for (i = 0; i < bound; i++) body`, in which `bound` is the text that defines %n.
function support.loop(parts)
  return support.func(
    ([[
%s
define i8 @f(%s) {
entry:
  %s
  br label %%loop
loop:
  %%i = phi i8 [ 0, %%entry ], [ %%next, %%body ]
  %s
  %%more = icmp slt i8 %%i, %%n
  br i1 %%more, label %%body, label %%exit
body:
  %s
  %%next = add nsw i8 %%i, 1
  br label %%loop
exit:
  ret i8 %%i
}
%s]]):format(
      parts.module or "",
      parts.arguments or "ptr %p, ptr %q",
      parts.entry or "",
      parts.bound or "%n = load i8, ptr %p",
      parts.body or "",
      support.TAGS
    )
  )
end

-- No run refutes any claim about the function, and most claims are put to the test.
function support.confirm(f)
  local result = f:check { budget = 30000 }
  assert.same({}, result.refuted)
  assert.is_true(result.tested > result.claims / 2)
  return f
end

return support
