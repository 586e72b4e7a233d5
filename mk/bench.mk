# `make bench` times the operators beside their peers; BENCH_FLAGS goes to tests/bench/peers.py.
# `make bench-profiler` measures the profiler's own verdicts and costs, `bench-tuner` the tuner's.
# `make accuracy` tries Tanh and Sigmoid on every input. docs/benchmarks.md has the methods.

PEERS ?= $(BUILD)/peers
# OpenBLAS, because MKL runs at half speed on AMD processors and would flatter MatMul there.
PEER_PACKAGES := python=3.12 'pytorch=*=cpu_*' 'libblas=*=*openblas' onnxruntime onnx numpy threadpoolctl

.PHONY: bench bench-profiler bench-tuner accuracy

$(PEERS)/bin/python:
	@command -v micromamba >/dev/null || { echo "make bench needs micromamba, or PEERS=DIR where \
	DIR/bin/python has: $(PEER_PACKAGES)" >&2; exit 1; }
	micromamba create -y -q -p $(abspath $(PEERS)) -c conda-forge $(PEER_PACKAGES)

$(BUILD)/tests/bench/binding.so: $(call objects,tests/bench/binding.c) $(BUILD)/libtileprof.a
	@mkdir -p $(@D)
	@echo "  LINK  $@"
	@$(CC) -shared $(EXTRA_FLAGS) $(LDFLAGS) $^ $(LIBRARY_LIBS) -o $@

# An OPENBLAS_* override can hold a peer to an older kernel.
bench: $(BUILD)/tileprof $(BUILD)/tests/bench/binding.so $(BUILD)/tests/bench/buffering $(PEERS)/bin/python
	@env $$(env | sed -n 's/^\(OPENBLAS_[A-Z0-9_]*\)=.*/-u \1/p') \
	    $(PEERS)/bin/python -B tests/bench/peers.py $(BUILD) $(BENCH_FLAGS)
	@echo && $(BUILD)/tests/bench/buffering

$(BUILD)/tests/bench/verdicts: $(call isa_objects,tests/bench/nested_sigmoid.c) \
    $(call objects,tests/bench/nested_sigmoid.c,.record)

bench-profiler: $(patsubst %,$(BUILD)/tests/bench/%,verdicts stamping recording)
	@for program in $^; do $$program || exit; echo; done

bench-tuner: $(BUILD)/tileprof $(BUILD)/tests/bench/tuning
	@$(BUILD)/tests/bench/tuning 10

accuracy: $(BUILD)/tests/bench/accuracy
	@$<
