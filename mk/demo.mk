# `make demo` does the main job, showing each command. Its files stay in the build folder.

DEMO := $(BUILD)/demo
DEMO_CASE := SoftmaxV2 --shape 1024x1024 --dtype float32

demo_step = printf '\n\# %s\n$$ ../tileprof %s\n' '$(1)' '$(2)' && cd $(DEMO) && ../tileprof $(2)

.PHONY: demo

demo: packages-installed
	@$(MAKE) -s $(BUILD)/tileprof
	@rm -rf $(DEMO) && mkdir -p $(DEMO) && printf '\n$$ cd %s\n' '$(DEMO)'
	@$(call demo_step,Check and time the heuristic tiling,profile $(DEMO_CASE))
	@$(call demo_step,Search for the fastest tiling,tune $(DEMO_CASE))
	@$(call demo_step,Profile again with the stored winner,profile $(DEMO_CASE))
	@$(call demo_step,Export the timeline,report --format trace -o trace.json)
	@printf '\nTo explore the timeline, run from here: %s\n' \
	    '$(BUILD)/tileprof view $(DEMO)/tileprof-out'
