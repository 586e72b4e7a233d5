# `make` builds and installs nothing. See README.md for the other targets.

BUILD  ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2
PKG_CONFIG ?= pkg-config

VERSION := $(shell sed -n 's/^\#define TP_VERSION "\(.*\)"/\1/p' core/include/tileprof/tileprof.h)
SONAME  := libtileprof.so.$(firstword $(subst ., ,$(VERSION)))

ifneq ($(filter x86_64%,$(shell $(CC) -dumpmachine 2>/dev/null)),)
ISAS := baseline avx2 avx512
LIBRARY_PACKAGES := libcjson libcpuid
else
ISAS := baseline
LIBRARY_PACKAGES := libcjson
endif
PROGRAM_PACKAGES := $(LIBRARY_PACKAGES) yaml-0.1 ncursesw

ISA_FLAGS_baseline :=
ISA_FLAGS_avx2     := -DTP_BUILD_AVX2 -mavx2 -mfma -mf16c
ISA_FLAGS_avx512   := -DTP_BUILD_AVX512 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mfma -mf16c
ISA_FLAGS_record   := -DTP_BUILD_RECORD

# Recursive, so that pkg-config is asked only after missing packages have been installed.
# Their headers count as system ones: warnings there are not ours to fix.
package_cflags = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags-only-I $(PROGRAM_PACKAGES)))
# Contraction is off so that every compiler rounds the same steps; kernels ask for FMA by name.
TP_CFLAGS = -std=c11 -D_GNU_SOURCE -I. -Icore/include $(package_cflags) -pthread -fPIC \
            -fvisibility=hidden -ffp-contract=off -Wall -Wextra -Wshadow $(EXTRA_FLAGS)
LIBRARY_LIBS = $(shell $(PKG_CONFIG) --libs $(LIBRARY_PACKAGES)) -pthread -lm
PROGRAM_LIBS = $(shell $(PKG_CONFIG) --libs $(PROGRAM_PACKAGES)) -lcsv -pthread -lm

# Operator files are built for each instruction set and for recording; *_isa.c for each set.
OPERATOR_SOURCES := $(wildcard $(patsubst %,kernels/%/*.c,shape numeric reduce select normalize))
ISA_SOURCES      := $(wildcard core/*_isa.c kernels/matrix/*_isa.c profiler/*_isa.c)
LIBRARY_SOURCES  := $(filter-out $(ISA_SOURCES),$(wildcard core/*.c kernels/*.c kernels/matrix/*.c))
TOOL_SOURCES     := $(filter-out tui/main.c $(ISA_SOURCES),$(wildcard kernels/forms/*.c \
                      $(foreach layer,profiler tuner reports tui,$(layer)/*.c $(layer)/*/*.c)))

objects = $(patsubst %.c,$(BUILD)/obj/%$(2).o,$(1))
isa_objects = $(foreach isa,$(ISAS),$(call objects,$(1),.$(isa)))
LIBRARY_OBJECTS := $(call objects,$(LIBRARY_SOURCES)) $(call objects,$(OPERATOR_SOURCES),.record) \
    $(call isa_objects,$(OPERATOR_SOURCES) $(filter-out profiler/%,$(ISA_SOURCES)))
TOOL_OBJECTS := $(call objects,$(TOOL_SOURCES)) $(call isa_objects,$(filter profiler/%,$(ISA_SOURCES)))
ARCHIVES     := $(BUILD)/libtools.a $(BUILD)/libtileprof.a

.PHONY: all clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/tileprof $(BUILD)/libtileprof.a $(BUILD)/libtileprof.so

define compile_rule
$(BUILD)/obj/%$(1).o: %.c Makefile
	@mkdir -p $$(@D)
	@echo "  CC    $$< $(patsubst .%,[%],$(1))"
	@$$(CC) $$(TP_CFLAGS) $$(CPPFLAGS) $$(CFLAGS) $(2) -MMD -MP -c $$< -o $$@
endef
$(eval $(call compile_rule))
$(foreach isa,$(ISAS) record,$(eval $(call compile_rule,.$(isa),$(ISA_FLAGS_$(isa)))))

$(BUILD)/libtileprof.a: $(LIBRARY_OBJECTS)
$(BUILD)/libtools.a: $(TOOL_OBJECTS)
$(ARCHIVES):
	@echo "  AR    $@"
	@rm -f $@ && $(AR) qcs $@ $^

# nodelete: the pool's threads run the library's code for as long as the process lives.
$(BUILD)/libtileprof.so: $(LIBRARY_OBJECTS)
	@echo "  LINK  $@"
	@$(CC) -shared -Wl,-soname,$(SONAME) -Wl,-z,nodelete $(EXTRA_FLAGS) $(LDFLAGS) $^ \
	    $(LIBRARY_LIBS) -o $@
	@ln -sf libtileprof.so $(BUILD)/$(SONAME)

$(BUILD)/tileprof: $(call objects,tui/main.c) $(ARCHIVES)
	@echo "  LINK  $@"
	@$(CC) $(EXTRA_FLAGS) $(LDFLAGS) $^ $(PROGRAM_LIBS) -o $@

# Each tests/*/test_*.c is one cmocka program.
TEST_SOURCES  := $(wildcard tests/*/test_*.c)
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(TEST_SOURCES))

$(BUILD)/libtestsupport.a: $(call objects,$(wildcard tests/support/*.c))
	@rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(BUILD)/libtestsupport.a $(ARCHIVES)
	@mkdir -p $(@D)
	@echo "  LINK  $@"
	@$(CC) $(EXTRA_FLAGS) $(LDFLAGS) $^ $(PROGRAM_LIBS) -lcmocka -o $@

clean:
	rm -rf $(BUILD)

include $(wildcard mk/*.mk)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
