# make mutants: checks the claims about mutants of the specs' functions. See docs/checking.md.

MUTANT_BUILD = $(BUILD)/mutants
MUTANT_SEEDS = $(MUTANT_BUILD)/seeds

.PHONY: mutants

mutants: $(MUTANT_SEEDS)
	@$(MAKE) --no-print-directory BUILD=$(MUTANT_BUILD) CC="$(FUZZ_CC)" OPTIMISE= CFLAGS=-O2 \
	  GUIDE=-fsanitize-coverage=inline-8bit-counters,pc-table mutants-run

$(MUTANT_SEEDS): | all
	@mkdir -p $@.new
	SCEV_SEEDS=$@.new $(IN_CHECKOUT) busted --helper=spec/mutants/harvest.lua \
	  spec/analysis spec/memory spec/solve spec/explain spec/cost spec/dependence
	@mv $@.new $@

# Only the paths of these layers guide the search.
$(foreach layer,expr solve memory analysis,$(BUILD)/csrc/$(layer)/%.o): CPPFLAGS += $(GUIDE)

$(BUILD)/mutant-fuzzer: $(BUILD)/spec/mutants/driver.o
	$(CC) -fsanitize=fuzzer -rdynamic -o $@ $^ $(shell pkg-config --libs lua5.4)

mutants-run: all $(BUILD)/mutant-fuzzer
	@mkdir -p $(BUILD)/corpus
	$(IN_CHECKOUT) $(BUILD)/mutant-fuzzer -max_total_time=$(FUZZ_SECONDS) -max_len=2400 -timeout=30 \
	  -entropic=0 \
	  -artifact_prefix=$(BUILD)/ $(BUILD)/corpus $(BUILD)/seeds $(FUZZ_SEEDS) >$(BUILD)/refuted.ll
	@! grep '^; false: ' $(BUILD)/refuted.ll
