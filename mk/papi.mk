# PAPI is optional, and only the program links it. `make PAPI=no` leaves it out; PKG_CONFIG_PATH
# picks another copy. A change of either recompiles just the files that include papi.h.

PAPI_VERSION := $(if $(filter no,$(PAPI)),,$(shell $(PKG_CONFIG) --modversion papi 2>/dev/null))

ifneq ($(PAPI_VERSION),)
PAPI_CFLAGS := -DTP_HAVE_PAPI $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags-only-I papi))
PAPI_LIBS   := $(shell $(PKG_CONFIG) --libs papi)
# A copy outside the system's folders has to be found at run time too.
PROGRAM_LIBS += $(PAPI_LIBS) $(patsubst -L%,-Xlinker -rpath=%,$(filter -L%,$(PAPI_LIBS)))
endif

PAPI_SOURCES := profiler/counters_papi.c $(wildcard tests/counters/*.c)
PAPI_CHOICE  := $(PAPI_VERSION) $(PAPI_CFLAGS) $(PAPI_LIBS)

$(call objects,$(PAPI_SOURCES)) $(addprefix tidy/,$(PAPI_SOURCES)): TP_CFLAGS += $(PAPI_CFLAGS)
$(call objects,$(PAPI_SOURCES)): $(BUILD)/papi-choice

.PHONY: papi-chosen

$(BUILD)/papi-choice: papi-chosen
	@mkdir -p $(@D)
	@echo '$(PAPI_CHOICE)' | cmp -s - $@ || echo '$(PAPI_CHOICE)' >$@
