# `make cost-sweep` and `make cost-barvinok`; docs/cost.md describes them.

COST_SEED ?= 1

.PHONY: cost-sweep cost-barvinok

cost-sweep: all
	@$(IN_CHECKOUT) $(LUA) spec/cost/sweep.lua $(COST_SEED) $(or $(COST_COUNT),1000)

cost-barvinok: all
	@$(IN_CHECKOUT) $(LUA) spec/cost/barvinok.lua $(COST_SEED) $(or $(COST_COUNT),200)
