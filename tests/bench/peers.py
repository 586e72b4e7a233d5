"""Times tileprof beside PyTorch, ONNX Runtime and NumPy. The method is in docs/benchmarks.md."""

import argparse
import ctypes
import itertools
import os
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import onnxruntime
import threadpoolctl
import torch

from contenders import PEERS, Buffers, Call, Case, Tileprof

VECTOR_OPS = ["Add", "Tanh", "Sigmoid", "SoftmaxV2", "LayerNorm"]
BURST_SECONDS = 0.03
# A peer this far behind the best cannot become the fastest, so it gets no more bursts.
HOPELESS = 4


@dataclass
class Result:
    case: Case
    seconds: dict[str, float]
    tiling: str

    def speed_up(self, ours: str) -> float:
        return min(self.seconds[peer] for peer in PEERS) / self.seconds[ours]


def keep_the_heap_warm() -> None:
    """So that a peer that must allocate pays for no page faults."""
    trim_threshold, mmap_max = -1, -4
    libc = ctypes.CDLL(None)
    libc.mallopt(trim_threshold, 2**31 - 1)
    libc.mallopt(mmap_max, 0)


def wait_until_threads_sleep() -> None:
    for _ in range(200):
        before = time.process_time()
        time.sleep(0.012)
        if time.process_time() - before < 0.001:
            return
    raise RuntimeError("a library's threads never stop spinning; is OMP_WAIT_POLICY set?")


def burst(call: Call, seconds: float) -> float:
    """The median call, after a third as long again to wake threads and fill caches."""
    medians = []
    for share, fewest in ((1 / 3, 1), (1, 3)):
        samples: list[float] = []
        end = time.perf_counter() + seconds * share
        while len(samples) < fewest or time.perf_counter() < end:
            start = time.perf_counter()
            call()
            samples.append(time.perf_counter() - start)
        medians.append(statistics.median(samples))
    return medians[-1]


def bind_all(case: Case, buffers: Buffers, ours: Tileprof) -> dict[str, Call]:
    calls = {name: bind(case, buffers) for name, bind in PEERS.items()}
    return calls | {"untuned": ours.bind(case, buffers, None)[0]}


def assert_all_agree(calls: dict[str, Call], buffers: Buffers) -> None:
    expected = None
    for name, call in calls.items():
        buffers.y[...] = np.nan
        returned = call()
        y = returned.numpy() if isinstance(returned, torch.Tensor) else buffers.y
        y = y[:: max(1, len(y) // 64)].astype(np.float32)
        expected = y if expected is None else expected
        if not np.abs(y - expected).max() <= 0.02 * np.abs(expected).max():
            raise RuntimeError(f"{name} computes something else")


def tune(case: Case, program: Path, folder: str) -> str:
    shapes = [w for s in case.input_shapes() for w in ("--shape", "x".join(map(str, s)))]
    command = [str(program), "tune", case.op, *shapes, "--dtype", case.dtype]
    wait_until_threads_sleep()
    subprocess.run(
        [*command, "--threads", str(case.threads)], cwd=folder, check=True, capture_output=True
    )
    return os.path.join(folder, "tuning.json")


def measure(case: Case, ours: Tileprof, store: str, rounds: int) -> Result:
    torch.set_num_threads(case.threads)
    threadpoolctl.threadpool_limits(case.threads)
    smallest = replace(case, rows=1, columns=1)
    few = Buffers(smallest)
    empty = {name: burst(call, 0.01) for name, call in bind_all(smallest, few, ours).items()}
    empty["tuned"] = empty["untuned"]

    buffers = Buffers(case)
    calls = bind_all(case, buffers, ours)
    calls["tuned"], tiling = ours.bind(case, buffers, store)
    assert_all_agree(calls, buffers)
    bursts: dict[str, list[float]] = {name: [] for name in calls}
    names = list(calls)
    for turn in range(rounds):
        first = turn % len(names)
        for name in names[first:] + names[:first]:
            wait_until_threads_sleep()
            bursts[name].append(burst(calls[name], BURST_SECONDS) - empty[name])
        best = min(min(bursts[peer]) for peer in PEERS)
        names = [n for n in names if n not in PEERS or min(bursts[n]) < HOPELESS * best]
    return Result(case, {name: statistics.median(b) for name, b in bursts.items()}, tiling)


def print_row(result: Result) -> None:
    case = result.case
    cells = [case.op, case.dtype, f"{case.rows}x{case.columns}", str(case.threads)]
    cells += [f"{result.seconds[name] * 1e6:.1f}" for name in [*PEERS, "untuned", "tuned"]]
    cells += [f"{result.speed_up(name):.2f}" for name in ("untuned", "tuned")]
    print("|", " | ".join(cells), "|", result.tiling, "|", flush=True)


def print_summary(results: list[Result]) -> None:
    groups: dict[str, list[Result]] = {}
    for result in results:
        kind = "MatMul" if result.case.op == "MatMul" else "Vector operators"
        groups.setdefault(f"{kind}, {result.case.dtype}", []).append(result)
    print("\n| Against the fastest peer | Cases | Tuned: geometric mean | worst ", end="")
    print("| Untuned: geometric mean | worst |\n" + "|---" * 6 + "|")
    for title, group in groups.items():
        cells = [title, str(len(group))]
        for ours in ("tuned", "untuned"):
            ratios = [result.speed_up(ours) for result in group]
            cells += [f"{statistics.geometric_mean(ratios):.2f}x", f"{min(ratios):.2f}x"]
        print("|", " | ".join(cells), "|")


def cases_of(options: argparse.Namespace) -> list[Case]:
    cases = []
    for op in options.ops:
        shapes = options.shapes or ["64x1024", "1024x1024", "8192x4096"]
        dtypes = options.dtypes or ["float32", "float16"]
        if op == "MatMul":
            shapes = options.shapes or [f"{n}x{n}" for n in (256, 512, 1024, 2048)]
            dtypes = options.dtypes or ["float32"]
        for dtype, shape, threads in itertools.product(dtypes, shapes, options.threads):
            rows, columns = map(int, shape.split("x"))
            cases.append(Case(op, dtype, rows, columns, threads))
    return cases


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--ops", nargs="+", default=[*VECTOR_OPS, "MatMul"])
    parser.add_argument("--dtypes", nargs="+", choices=["float32", "float16"])
    parser.add_argument("--shapes", nargs="+", metavar="ROWSxCOLUMNS")
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()

    keep_the_heap_warm()
    build = options.build.resolve()
    ours = Tileprof(str(build / "tests/bench/binding.so"))
    print(f"PyTorch {torch.__version__}, ONNX Runtime {onnxruntime.__version__}, ", end="")
    print(f"NumPy {np.__version__}; times in microseconds")
    for pool in threadpoolctl.threadpool_info():
        if pool["user_api"] == "blas":
            print("BLAS:", pool["internal_api"], pool["version"], pool.get("architecture", ""))
    titles = ["Operator", "Type", "Shape", "Threads", *PEERS, "Untuned", "Tuned"]
    titles += ["Untuned gain", "Tuned gain", "Tuned tiling"]
    print("\n|", " | ".join(titles), "|\n" + "|---" * len(titles) + "|")
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for case in cases_of(options):
            store = tune(case, build / "tileprof", folder)
            results.append(measure(case, ours, store, options.rounds))
            print_row(results[-1])
    print_summary(results)


if __name__ == "__main__":
    main()
