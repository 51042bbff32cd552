# `make instrumented`, `make sweep` and `make smt-sweep`; docs/checking.md describes them.

image_write = -xc /usr/include/stb/stb_image_write.h -DSTB_IMAGE_WRITE_IMPLEMENTATION
dxt = -xc /usr/include/stb/stb_dxt.h -include string.h -DSTB_DXT_IMPLEMENTATION
sprintf = -xc /usr/include/stb/stb_sprintf.h -DSTB_SPRINTF_IMPLEMENTATION
gun = /usr/share/doc/zlib1g-dev/examples/gun.c

INSTRUMENTED = image image_write truetype dxt sprintf xxhash gun enough
SHAPES ?= O0 plain O1 O2g

# Every variable is in memory.
$(BENCH)/input/%.O0.ll: | bench-setup
	$(EMIT_IR) -O0 -fno-discard-value-names -o $@

.PHONY: instrumented sweep smt-sweep

instrumented: all $(foreach shape,$(SHAPES),$(INSTRUMENTED:%=$(BENCH)/input/%.$(shape).ll))
	@.ci/packages fonts-dejavu-core ncompress
	@$(IN_CHECKOUT) bench/instrumented/run $(BENCH)/input $(SHAPES)

sweep: all
	@$(IN_CHECKOUT) $(LUA) spec/check/sweep_main.lua $(SWEEP_FLAGS)

smt-sweep: all
	@.ci/packages z3
	@$(IN_CHECKOUT) $(LUA) spec/smt/sweep_main.lua $(SWEEP_FLAGS)
