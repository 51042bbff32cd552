# The second C module, scev.isl. It alone needs isl, and is loaded on first use.

SETS_OBJECTS := $(SETS_SOURCES:%.c=$(BUILD)/%.o)

$(SETS_MODULE): $(SETS_OBJECTS)
	@mkdir -p $(@D)
	$(call brief,link)$(CC) $(CFLAGS) $(LIBFLAG) -o $@.new $(SETS_OBJECTS) $(LDFLAGS) -lisl && \
	  mv $@.new $@

ifneq ($(filter setup,$(MAKECMDGOALS)),)
$(SETS_OBJECTS): | setup
endif

-include $(SETS_OBJECTS:.o=.d)
