# `make bench-search SPACES=DIR` runs a strategy over recorded spaces. docs/search.md has the method.

.PHONY: bench-search

bench-search: $(BUILD)/tests/bench/search
	@$< '$(SPACES)' '$(or $(STRATEGY),model)' '$(or $(SEEDS),50)' '$(or $(FIRST_SEED),0)'
