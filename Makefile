# Builds cudaenv into $(BUILD), laid out as it is installed.

VERSION := 0.1.0

PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

# The shim's own compiler and flags: it starts fastest when it is static.
SHIM_CC ?= $(CC)
SHIM_CFLAGS ?= $(CFLAGS)
SHIM_LDFLAGS ?= $(LDFLAGS)

PACKAGES := libcurl libarchive libcrypto liblzma jansson
PACKAGE_CFLAGS ?= $(shell $(PKG_CONFIG) --cflags $(PACKAGES))
PACKAGE_LIBS ?= $(shell $(PKG_CONFIG) --libs $(PACKAGES))

LANGUAGE := -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DCUDAENV_VERSION='"$(VERSION)"' -Isrc \
	-pthread -Wall -Wextra -Wconversion -Wshadow -ffunction-sections -fdata-sections
LIBS = $(PACKAGE_LIBS) -pthread -ldl

LIBRARY_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out src/cli/main.c,$(wildcard src/*/*.c)))
SHIM_OBJECTS := $(patsubst %.c,$(BUILD)/shim-obj/%.o,$(wildcard shims/*.c src/select/*.c src/base/*.c))
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/*.c))
SHELL_FILES := $(patsubst shims/%,$(BUILD)/share/cudaenv/%,$(wildcard shims/hook.*))

PROGRAM := $(BUILD)/bin/cudaenv
SHIM := $(BUILD)/libexec/cudaenv/cudaenv-shim
LIBRARY := $(BUILD)/libcudaenv.a

.PHONY: all unit clean print-compile-flags
.DELETE_ON_ERROR:
.SECONDARY:

all: $(PROGRAM) $(SHIM) $(SHELL_FILES)

unit: $(UNIT_TESTS)

clean:
	rm -rf $(BUILD)

print-compile-flags:
	$(info $(LANGUAGE) $(PACKAGE_CFLAGS))

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(PACKAGE_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/shim-obj/%.o: %.c
	@mkdir -p $(@D)
	$(SHIM_CC) $(LANGUAGE) $(CPPFLAGS) $(SHIM_CFLAGS) -MMD -MP -c $< -o $@

$(LIBRARY): $(LIBRARY_OBJECTS)
	rm -f $@
	$(AR) qcs $@ $^

$(PROGRAM): $(BUILD)/obj/src/cli/main.o $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--gc-sections $^ $(LIBS) -o $@

$(SHIM): $(SHIM_OBJECTS)
	@mkdir -p $(@D)
	$(SHIM_CC) $(SHIM_CFLAGS) $(SHIM_LDFLAGS) -Wl,--gc-sections $^ -o $@

$(BUILD)/share/cudaenv/%: shims/%
	install -D -m 644 $< $@

$(BUILD)/unit/%: $(BUILD)/obj/tests/unit/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--gc-sections $^ $(LIBS) -lcmocka -o $@

-include $(wildcard $(BUILD)/*obj/*/*.d $(BUILD)/*obj/*/*/*.d)
