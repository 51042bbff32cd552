rockspec_format = "3.0"
package = "scev"
version = "0.2.0-1"

-- `luarocks make` builds the checkout that it runs in. `make rock` puts a full URL here.
source = {
  url = "git+file://.",
}

description = {
  summary = "Scalar evolution for LLVM IR and hand-built expressions, without LLVM",
  license = "MIT",
}

dependencies = {
  "lua >= 5.4, < 5.5",
  "argparse",
  "lua-cjson",
  "lpeg",
  "luafilesystem",
  "readline",
}

-- No header is named, because LuaRocks does not look where multiarch systems keep gmp.h.
external_dependencies = {
  GMP = { library = "gmp" },
  ISL = { header = "isl/set.h", library = "isl" },
}

build = {
  type = "make",
  variables = {
    BUILD = "build/rock",
    CFLAGS = "$(CFLAGS)",
    LIBFLAG = "$(LIBFLAG)",
    LUA_CFLAGS = "-I$(LUA_INCDIR)",
    CPPFLAGS = "-I$(GMP_INCDIR) -I$(ISL_INCDIR)",
    LDFLAGS = "-L$(GMP_LIBDIR) -L$(ISL_LIBDIR)",
  },
  install_variables = {
    BINDIR = "$(BINDIR)",
    LIBDIR = "$(LIBDIR)",
    LUADIR = "$(LUADIR)",
  },
}
