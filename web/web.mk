# make playground        build the static folder build/playground; see docs/playground.md
# make playground-test   drive it in Chromium; prints "ok" and "not ok" lines
# make playground-bench  measure its size, and the time from an edit to its answer

WEB_TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/scev/web
WEB_BUILD = $(BUILD)/web
PLAYGROUND = $(BUILD)/playground

WEB_OBJECTS := $(patsubst %.c,$(WEB_BUILD)/%.o,$(SOURCES) $(SETS_SOURCES) web/host.c)
WEB_LUA := $(shell find lua -name '*.lua') $(wildcard docs/*.md) $(wildcard web/*.lua)
WEB_PAGE := $(wildcard web/page/* web/examples/*)
WEB_LIBRARIES = lua lpeg cjson lfs isl gmp

# conda-forge's wasm-opt is older than its compiler, and a link above -O1 would run it.
WEB_LINK = -O1 -g0 -sSUPPORT_LONGJMP=wasm -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=worker \
  -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=64MB -sSTACK_SIZE=8MB -sDYNAMIC_EXECUTION=0 \
  -sEXPORTED_FUNCTIONS=_free -sEXPORTED_RUNTIME_METHODS=stringToNewUTF8,UTF8ToString --no-entry

.PHONY: playground playground-test playground-bench

playground: $(PLAYGROUND)/index.html
	@echo "Serve it from any web server, as in: python3 -m http.server -b 127.0.0.1 -d $(PLAYGROUND)"

playground-test playground-bench: $(PLAYGROUND)/index.html all
	@.ci/packages chromium fonts-dejavu-core
	@cd web && node_modules/.bin/prettier --log-level warn --check page test bundle.js
	@SCEV_BUILD="$(BUILD)" node web/test/$(@:playground-%=%).js $(PLAYGROUND)

$(WEB_BUILD)/tools: web/toolchain
	@web/toolchain "$(WEB_TOOLS)"
	@mkdir -p $(@D) && touch $@

$(WEB_BUILD)/web/host.o: WEB_WARNINGS = -Wall -Wextra -Werror

$(WEB_BUILD)/%.o: %.c | $(WEB_BUILD)/tools
	@mkdir -p $(@D)
	$(call brief,compile)"$(WEB_TOOLS)/cc" -std=gnu11 -O2 $(WEB_WARNINGS) -MMD -MP -Icsrc -c -o $@ $<

# The files that Lua sees.
$(WEB_BUILD)/scev.js: $(WEB_OBJECTS) $(WEB_LUA)
	@rm -rf $(WEB_BUILD)/files && mkdir -p $(WEB_BUILD)/files/docs $(WEB_BUILD)/files/web
	@cp -R lua $(WEB_BUILD)/files
	@cp web/*.lua $(WEB_BUILD)/files/web && cp docs/*.md $(WEB_BUILD)/files/docs
	@cp "$(WEB_TOOLS)"/lua/*.lua $(WEB_BUILD)/files/lua
	$(call brief,link)PATH="$(WEB_TOOLS)/conda/bin:$$PATH" emcc $(WEB_LINK) -o $@ $(WEB_OBJECTS) \
	  -L"$(WEB_TOOLS)/lib" $(WEB_LIBRARIES:%=-l%) --embed-file $(WEB_BUILD)/files@/

web/node_modules/.package-lock.json: web/package-lock.json
	cd web && npm ci --silent --no-audit --no-fund

$(PLAYGROUND)/index.html: $(WEB_BUILD)/scev.js $(WEB_PAGE) web/bundle.js \
  web/node_modules/.package-lock.json
	$(call brief,bundle)node web/bundle.js $(WEB_BUILD) "$(WEB_TOOLS)" $(PLAYGROUND)

-include $(WEB_OBJECTS:.o=.d)
