# `make bench` and `make conformance`; docs/performance.md and docs/conformance.md describe them.

BENCH = $(BUILD)/bench
BENCH_PACKAGES = clang-22 g++ llvm-22 llvm-22-dev valgrind
BENCH_PACKAGES += duktape-dev libeigen3-dev libstb-dev libxxhash-dev zlib1g-dev

# The default input: real programs from Debian's packages, each as a source and its options.
PROGRAMS = image truetype vorbis resize xxhash gzlog enough library
image = -xc /usr/include/stb/stb_image.h -DSTB_IMAGE_IMPLEMENTATION
truetype = -xc /usr/include/stb/stb_truetype.h -DSTB_TRUETYPE_IMPLEMENTATION
vorbis = -xc /usr/include/stb/stb_vorbis.h
resize = -xc /usr/include/stb/stb_image_resize.h -DSTB_IMAGE_RESIZE_IMPLEMENTATION
xxhash = -xc /usr/include/xxhash.h -DXXH_STATIC_LINKING_ONLY -DXXH_IMPLEMENTATION
gzlog = /usr/share/doc/zlib1g-dev/examples/gzlog.c
enough = /usr/share/doc/zlib1g-dev/examples/enough.c
library = bench/standard_library.cpp
interpreter = /usr/share/duktape/duktape.c
numeric = -I/usr/include/eigen3 -DNDEBUG bench/linear_algebra.cpp

EMIT_IR = clang-22 -w -S -emit-llvm $($*)
# The two large ones come in fewer shapes, so that they do not outweigh all the others.
SHAPED = $(foreach shape,plain O1 O2g,$(PROGRAMS:%=%.$(shape))) interpreter.plain interpreter.O1 numeric.O1
BENCH_INPUT ?= $(SHAPED:%=$(BENCH)/input/%.ll)

.PHONY: bench bench-setup conformance

bench-setup:
	@.ci/packages $(BENCH_PACKAGES)
	@mkdir -p $(BENCH)/input

# Loops as they were written, with variables in registers.
$(BENCH)/input/%.plain.ll: | bench-setup
	$(EMIT_IR) -O1 -fno-discard-value-names -Xclang -disable-llvm-passes -o $@.in
	opt-22 -S -passes=sroa -o $@ $@.in && rm $@.in

$(BENCH)/input/%.O1.ll: | bench-setup
	$(EMIT_IR) -O1 -fno-discard-value-names -o $@

$(BENCH)/input/%.O2g.ll: | bench-setup
	$(EMIT_IR) -O2 -g -o $@

$(BENCH)/llvm_driver: bench/llvm_driver.cpp | bench-setup
	$(CXX) -O2 $(WARNINGS) $$(llvm-config-22 --cxxflags | sed 's/^-I/-isystem /') -o $@ $< \
	  $$(llvm-config-22 --ldflags --libs)

$(BENCH)/scev_driver: $(BENCH)/scev_driver.o $(LIBRARY)
	$(CC) $(CFLAGS) -o $@ $^ $(LDFLAGS) -lgmp

-include $(BENCH)/scev_driver.d

$(BENCH)/stopwatch: bench/stopwatch.c
	@mkdir -p $(@D)
	$(CC) -std=c11 -O2 $(WARNINGS) -o $@ $<

bench: all $(BENCH)/llvm_driver $(BENCH)/scev_driver $(BENCH)/stopwatch $(BENCH_INPUT)
	@$(IN_CHECKOUT) $(LUA) bench/main.lua $(BENCH_FLAGS) $(BENCH_INPUT)

conformance: all $(BENCH_INPUT) | bench-setup
	@$(IN_CHECKOUT) $(LUA) bench/conformance/main.lua $(CONFORMANCE_FLAGS) $(BENCH_INPUT)
