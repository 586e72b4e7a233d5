# On x86, GCC leaves a loop's independent chains one after another unless told to schedule early.
# Interleaved, long ones such as Tanh's run a tenth faster. Clang does so unasked.

ifeq ($(findstring clang,$(shell $(CC) --version 2>/dev/null)),)
$(call isa_objects,$(OPERATOR_SOURCES)): TP_CFLAGS += -fschedule-insns -fsched-pressure
endif
