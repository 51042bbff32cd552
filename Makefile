# make               build the C modules, core.so and isl.so in build/scev
# make setup         install the Debian packages that building and testing need
# make demo          analyse clang's output for a real file, and some loops in C
# make test          run the specs, or those in SPECS=; BUSTED_FLAGS= goes to busted
# make sanitize      the same under AddressSanitizer and UBSan, built in build/sanitize
# make lint, format  check or rewrite all code, or that in FILES=
# make reference     write docs/reference.md from the annotations
# make install       honours PREFIX and DESTDIR; so does uninstall
# make rock          pack the last commit as a source rock
# make lessons       run the notebooks and store their outputs
# make bench         time against libLLVM 22; see docs/performance.md
# make conformance   compare the facts with those of opt-22
# make instrumented  test every claim in real programs; make sweep and smt-sweep do in random loops
# make mutants       test every claim in mutants of the specs' loops
# make playground    build the browser playground; see docs/playground.md
# make fuzz          run libFuzzer on the IR reader and what lies behind it

CFLAGS ?= -O2 -g
# For the module alone, which gains up to a tenth in speed. `make OPTIMISE=` links at once after an edit.
OPTIMISE ?= -O3 -flto=auto
WARNINGS = -Wall -Wextra
LUA ?= lua5.4
# Asked once, and only when the first file is compiled: `setup` may have to install the answer.
LUA_CFLAGS ?= $(eval LUA_CFLAGS := $(shell pkg-config --cflags lua5.4))$(LUA_CFLAGS)
LIBFLAG ?= -shared
BUILD ?= build

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LUADIR ?= $(PREFIX)/share/lua/5.4
LIBDIR ?= $(PREFIX)/lib/lua/5.4

PACKAGES = binutils gcc libc6-dev pkg-config libgmp-dev libisl-dev lua5.4 liblua5.4-dev
PACKAGES += lua-argparse lua-busted lua-cjson lua-dkjson lua-filesystem lua-lpeg lua-readline

SETS_SOURCES := $(wildcard csrc/sets/*.c csrc/bind/sets/*.c)
SOURCES := $(filter-out $(SETS_SOURCES),$(wildcard csrc/*/*.c csrc/*/*/*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
MODULE_OBJECTS := $(if $(OPTIMISE),$(SOURCES:%.c=$(BUILD)/optimised/%.o),$(OBJECTS))
MODULE = $(BUILD)/scev/core.so
SETS_MODULE = $(BUILD)/scev/isl.so
# Everything but the binding, for programs in C.
LIBRARY = $(BUILD)/libscev.a
NATIVE_SPECS := $(patsubst %.c,$(BUILD)/%,$(wildcard spec/native/*.c))
NATIVE_SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(wildcard spec/native/support/*.c))

COMPILE = $(CC) -std=c11 -fPIC -fvisibility=hidden -MMD -MP -Icsrc $(LUA_CFLAGS) $(CPPFLAGS) \
  $(WARNINGS) $(CFLAGS)
# Shows one word and the target in place of a command; `make V=1` shows the command.
brief = $(if $(V)$(findstring s,$(firstword -$(MAKEFLAGS))),,@echo "$(1) $@"; )

# Programs that run from here find this build of the module.
IN_CHECKOUT = SCEV_BUILD="$(BUILD)" LUA_CPATH_5_4="$$PWD/$(BUILD)/?.so;;" \
  LUA_PATH_5_4="$$PWD/lua/?.lua;$$PWD/lua/?/init.lua;;"

.PHONY: all setup demo native test lessons sanitize lint format reference install uninstall rock clean
.DELETE_ON_ERROR:

all: $(MODULE) $(SETS_MODULE)

# A folder changes when a file leaves it, and then what held that file is linked again.
$(MODULE) $(LIBRARY): $(sort $(dir $(SOURCES)))

$(MODULE): $(MODULE_OBJECTS)
	@mkdir -p $(@D)
	$(call brief,link)$(CC) $(CFLAGS) $(OPTIMISE) $(LIBFLAG) -o $@.new $(MODULE_OBJECTS) \
	  $(LDFLAGS) -lgmp && mv $@.new $@

$(LIBRARY): $(filter-out $(BUILD)/csrc/bind/%,$(OBJECTS))
	@rm -f $@
	@$(AR) qcs $@ $(filter %.o,$^)

$(BUILD)/optimised/%.o: %.c
	@mkdir -p $(@D)
	$(call brief,compile)$(COMPILE) $(OPTIMISE) -c -o $@ $<

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(call brief,compile)$(COMPILE) -c -o $@ $<

$(NATIVE_SPECS): %: %.o $(NATIVE_SUPPORT) $(LIBRARY)
	$(call brief,link)$(CC) $(CFLAGS) -o $@ $^ $(LDFLAGS) -lgmp $(LDLIBS)

$(BUILD)/spec/native/lua_host: LDLIBS += $(shell pkg-config --libs lua5.4) -pthread

setup:
	@.ci/packages $(PACKAGES)

# Named beside other goals, it comes first even under -j.
ifneq ($(filter setup,$(MAKECMDGOALS)),)
$(OBJECTS) $(MODULE_OBJECTS) $(NATIVE_SPECS:=.o) $(NATIVE_SUPPORT): | setup
endif

demo: all
	bin/scev examples/map.ll
	bin/scev --cc builtin examples/textbook.c
	bin/scev cost --cc builtin examples/textbook.c
	bin/scev deps --cc builtin -f prefix_sums examples/textbook.c
	bin/scev lint --cc builtin examples/textbook.c || [ $$? = 1 ]

native: $(NATIVE_SPECS) $(OBJECTS)

test: all native
	$(IN_CHECKOUT) busted $(BUSTED_FLAGS) $(SPECS)

lessons: all
	$(IN_CHECKOUT) $(LUA) spec/interactive/notebooks.lua

SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

sanitize: $(BUILD)/sanitize/bin/lua5.4
	PATH="$$PWD/$(<D):$$PATH" ASAN_OPTIONS=detect_leaks=1:exitcode=99 \
	  LSAN_OPTIONS="suppressions='$$PWD/spec/support/not_leaks.txt':print_suppressions=0" \
	  UBSAN_OPTIONS=print_stacktrace=1:exitcode=99 \
	  $(MAKE) BUILD=$(BUILD)/sanitize OPTIMISE= CFLAGS="-O1 -g1 $(SANITIZERS)" test

# An interpreter with the sanitizer's runtime. LD_PRELOAD would also reach the programs it starts.
$(BUILD)/sanitize/bin/lua5.4:
	@mkdir -p $(@D)
	printf '#!/bin/sh\nexec ld.so --preload %s %s "$$@"\n' \
	  "$$($(CC) -print-file-name=libasan.so)" "$$(command -v $(LUA))" > $@
	chmod +x $@

lint:
	@.ci/lint $(FILES)

format:
	@.ci/lint --format $(FILES)

reference:
	@$(IN_CHECKOUT) $(LUA) .ci/reference.lua > docs/reference.md

install: all
	install -d "$(DESTDIR)$(BINDIR)" "$(DESTDIR)$(LIBDIR)/scev"
	install -m 755 bin/scev "$(DESTDIR)$(BINDIR)"
	install -m 755 $(MODULE) $(SETS_MODULE) "$(DESTDIR)$(LIBDIR)/scev"
	for file in $$(cd lua && find scev -type f); do \
	  install -d "$(DESTDIR)$(LUADIR)/$${file%/*}" && \
	  install -m 644 "lua/$$file" "$(DESTDIR)$(LUADIR)/$$file" || exit; \
	done
	install -d "$(DESTDIR)$(LUADIR)/scev/docs"
	install -m 644 docs/*.md "$(DESTDIR)$(LUADIR)/scev/docs"

uninstall:
	rm -rf "$(DESTDIR)$(BINDIR)/scev" "$(DESTDIR)$(LIBDIR)/scev" "$(DESTDIR)$(LUADIR)/scev"

ROCKSPEC = $(notdir $(wildcard rockspec/*.rockspec))
ROCK_URL ?= git+file://$(CURDIR)

rock:
	@mkdir -p $(BUILD)
	sed 's|^  url = .*|  url = "$(ROCK_URL)",|' rockspec/$(ROCKSPEC) > $(BUILD)/$(ROCKSPEC)
	cd $(BUILD) && luarocks --lua-version=5.4 pack $(ROCKSPEC)

clean:
	rm -rf $(BUILD)

include csrc/sets/sets.mk
include bench/bench.mk
include bench/instrumented/instrumented.mk
include spec/cost/cost.mk
include spec/dependence/dependence.mk
include spec/fuzz/fuzz.mk
include spec/mutants/mutants.mk
include web/web.mk

-include $(sort $(OBJECTS:.o=.d) $(MODULE_OBJECTS:.o=.d)) $(NATIVE_SPECS:=.d) $(NATIVE_SUPPORT:.o=.d)
