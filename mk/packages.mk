# What the build needs from the system. `make demo` and `make test` install it; the rest only check.

export CC PKG_CONFIG

.PHONY: packages-present packages-installed

# A rule, not a check while the Makefile is read, so that `make clean` works on a bare machine.
packages-present:
	@sh mk/packages.sh check build

$(LIBRARY_OBJECTS) $(TOOL_OBJECTS) $(call objects,tui/main.c): | packages-present

# Whatever follows this runs in a second make, because the first has already asked a compiler that
# may have been missing for its architecture. That one obeys -j; this one takes its goals in turn.
packages-installed:
	@sh mk/packages.sh install build $(filter test,$(MAKECMDGOALS))
ifneq ($(PAPI),no)
	@sh mk/packages.sh install counters || echo "Going on without PAPI, and so without counters."
endif

ifneq ($(filter demo test,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif
