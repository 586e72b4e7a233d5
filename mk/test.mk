# `make test` runs every test program as built, then again under ASan and UBSan.

SANITIZED := $(BUILD)/sanitized
SANITIZER_FLAGS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
# tests/install/ exercises make and the installed files, which sanitizers have no part in.
SANITIZED_TESTS := $(patsubst %.c,$(SANITIZED)/%,$(filter-out tests/install/%,$(TEST_SOURCES)))

.PHONY: test

test: packages-installed
	@$(MAKE) -s all $(TEST_PROGRAMS)
	@$(MAKE) -s BUILD=$(SANITIZED) EXTRA_FLAGS='$(EXTRA_FLAGS) $(SANITIZER_FLAGS)' \
	    CFLAGS='-O1 -g1' $(SANITIZED)/tileprof $(SANITIZED_TESTS)
	@sh mk/run-tests.sh $(TEST_PROGRAMS) $(SANITIZED_TESTS)

COUNTER_TESTS := $(filter $(BUILD)/tests/counters/%,$(TEST_PROGRAMS))

.PHONY: test-counters test-papi-variants

test-counters: $(BUILD)/tileprof $(COUNTER_TESTS)
	@sh mk/run-tests.sh $(COUNTER_TESTS)

test-papi-variants:
	@MAKE='$(MAKE)' sh mk/test-papi.sh $(BUILD)
