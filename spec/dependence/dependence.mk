# `make dependence-sweep`; docs/dependences.md describes it.

.PHONY: dependence-sweep

dependence-sweep: all
	@$(IN_CHECKOUT) $(LUA) spec/dependence/sweep_main.lua $(SWEEP_FLAGS)
