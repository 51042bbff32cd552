# make fuzz: libFuzzer on the IR reader and on all that works on what it reads. See docs/developing.md.
# make fuzz-texts: random changes to a dump and to debug information, whose readers are in Lua.

FUZZ_CC ?= clang-22
FUZZ_SECONDS ?= 60
FUZZ_BUILD = $(BUILD)/fuzz

.PHONY: fuzz fuzz-texts

fuzz:
	@$(MAKE) --no-print-directory BUILD=$(FUZZ_BUILD) CC=$(FUZZ_CC) \
	  CFLAGS="-O1 -g1 -fsanitize=fuzzer-no-link $(SANITIZERS)" $(FUZZ_BUILD)/fuzzer
	@mkdir -p $(FUZZ_BUILD)/corpus
	$(FUZZ_BUILD)/fuzzer -max_total_time=$(FUZZ_SECONDS) -max_len=8192 -timeout=10 \
	  -artifact_prefix=$(FUZZ_BUILD)/ $(FUZZ_BUILD)/corpus spec/fuzz/seeds spec/ir/samples examples \
	  $(FUZZ_SEEDS)

fuzz-texts: all
	LUA_PATH_5_4='lua/?.lua;lua/?/init.lua;;' LUA_CPATH_5_4='$(BUILD)/?.so;;' \
	  lua5.4 spec/fuzz/texts.lua $(FUZZ_SECONDS) $$$$ spec/fuzz/seeds/dump.txt spec/ir/samples/debug.ll

$(BUILD)/fuzzer: $(patsubst %.c,$(BUILD)/%.o,$(wildcard spec/fuzz/*.c)) $(LIBRARY)
	$(CC) $(CFLAGS) -fsanitize=fuzzer -o $@ $^ $(LDFLAGS) -lgmp

-include $(wildcard $(BUILD)/spec/fuzz/*.d)
