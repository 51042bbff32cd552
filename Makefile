CFLAGS ?= -O2 -g
WARNINGS = -Wall -Wextra
LUA_CFLAGS ?= $(shell pkg-config --cflags lua5.4)
BUILD ?= build

SOURCES = $(wildcard csrc/*/*.c)
OBJECTS = $(SOURCES:%.c=$(BUILD)/%.o)

$(BUILD)/scev/core.so: $(OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -shared -o $@ $^ $(LDFLAGS) -lgmp

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) -std=c11 -fPIC -fvisibility=hidden -MMD -MP -Icsrc $(LUA_CFLAGS) $(WARNINGS) $(CFLAGS) -c -o $@ $<

-include $(OBJECTS:.o=.d)
