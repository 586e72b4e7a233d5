# `make lint` checks format and runs the analysers. `make tidy/FILE` analyses one C file.

LINT_JOBS ?= 2
LINT_FOLDERS := core kernels profiler tuner reports tui tests examples mk
lint_files = $(sort $(shell find $(LINT_FOLDERS) -name '$(1)'))

# What is compiled once for each instruction set is analysed once for each.
PER_ISA_SOURCES := $(OPERATOR_SOURCES) $(ISA_SOURCES)
TIDY_TARGETS = $(addprefix tidy/,$(filter-out $(PER_ISA_SOURCES),$(call lint_files,*.c))) \
    $(foreach isa,$(ISAS),$(addprefix tidy-$(isa)/,$(PER_ISA_SOURCES))) \
    $(addprefix tidy-record/,$(OPERATOR_SOURCES))

.PHONY: lint lint-format lint-shell lint-python lint-scripts

lint:
	@sh mk/packages.sh check build test lint
	@$(MAKE) -s -k -j$(LINT_JOBS) --output-sync lint-format lint-shell lint-python lint-scripts \
	    $(TIDY_TARGETS)

lint-format:
	@echo "  FORMAT"
	@clang-format --dry-run --Werror $(call lint_files,*.[ch])

lint-shell:
	@echo "  SHELLCHECK"
	@shellcheck .ci/run $(call lint_files,*.sh)

lint-python:
	@sh mk/lint-python.sh $(BUILD) $(call lint_files,*.py)

lint-scripts:
	@sh mk/lint-scripts.sh $(BUILD) $(call lint_files,*.js)

# Without carets, clang also keeps quiet about the warnings that it hid in system headers.
define tidy_rule
tidy$(1)/%.c: %.c
	@echo "  TIDY  $$< $(patsubst -%,[%],$(1))"
	@clang-tidy --quiet $$< -- $$(TP_CFLAGS) $$(CPPFLAGS) $(2) -fno-caret-diagnostics
endef
$(eval $(call tidy_rule))
$(foreach isa,$(ISAS) record,$(eval $(call tidy_rule,-$(isa),$(ISA_FLAGS_$(isa)))))
