std = "lua54"
max_line_length = 100
exclude_files = { "build", "web/node_modules" }

files["spec"] = { std = "+busted", max_string_line_length = false }
-- Declarations name arguments that they never use.
for _, declarations in ipairs { "**/meta/**", "**/types/**", "**/*meta.lua", "**/*.d.lua" } do
  files[declarations] = { unused = false, unused_args = false }
end
