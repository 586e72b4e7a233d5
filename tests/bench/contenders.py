"""One operator on one set of buffers, as a call into each library."""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
import onnxruntime
import torch

Call = Callable[[], object]
EPSILON = 1e-7


@dataclass(frozen=True)
class Case:
    op: str
    dtype: str
    rows: int
    columns: int
    threads: int

    def input_shapes(self) -> list[tuple[int, ...]]:
        x = (self.rows, self.columns)
        others: dict[str, list[tuple[int, ...]]] = {
            "Add": [x],
            "LayerNorm": [(self.columns,), (self.columns,)],
            "MatMul": [(self.columns, self.columns)],
        }
        return [x, *others.get(self.op, [])]


def aligned(shape: tuple[int, ...], dtype: str) -> Any:
    """On a cache line, as PyTorch's and ONNX Runtime's own allocators would put it."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    memory = np.zeros(size + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + size].view(dtype).reshape(shape)


class Buffers:
    def __init__(self, case: Case) -> None:
        random = np.random.default_rng(1)
        self.inputs = [aligned(shape, case.dtype) for shape in case.input_shapes()]
        for array in self.inputs:
            array[...] = random.random(array.shape, np.float32) * 8 - 4
        self.y = aligned((case.rows, case.columns), case.dtype)
        self.per_row = [aligned((case.rows, 1), case.dtype) for _ in range(2)]


class Tileprof:
    def __init__(self, binding: str) -> None:
        self.shim = ctypes.CDLL(binding)
        self.shim.bench_bind.restype = ctypes.c_void_p
        self.shim.bench_error.restype = ctypes.c_char_p
        self.shim.bench_tiling.restype = ctypes.c_char_p

    def bind(self, case: Case, buffers: Buffers, store: str | None) -> tuple[Call, str]:
        """The call, and the tiling that it uses."""
        outputs = [buffers.y, *(buffers.per_row if case.op == "LayerNorm" else [])]
        shapes = [n for array in buffers.inputs for n in (array.ndim, *array.shape)]
        data = [array.ctypes.data for array in buffers.inputs + outputs]
        plan = ctypes.c_void_p(
            self.shim.bench_bind(
                case.op.encode(),
                case.dtype.encode(),
                len(buffers.inputs),
                len(outputs),
                (ctypes.c_int64 * len(shapes))(*shapes),
                (ctypes.c_void_p * len(data))(*data),
                case.threads,
                store.encode() if store else None,
            )
        )
        run = self.shim.bench_run
        if not plan or run(plan) != 0:
            raise RuntimeError(self.shim.bench_error().decode())
        return lambda: run(plan), self.shim.bench_tiling(plan).decode()


def pytorch(case: Case, buffers: Buffers) -> Call:
    x, *rest = (torch.from_numpy(array) for array in buffers.inputs)
    y = torch.from_numpy(buffers.y)
    calls: dict[str, Call] = {
        "Add": lambda: torch.add(x, rest[0], out=y),
        "Tanh": lambda: torch.tanh(x, out=y),
        "Sigmoid": lambda: torch.sigmoid(x, out=y),
        "SoftmaxV2": lambda: torch.softmax(x, -1, out=y),
        # Its out= form allocates and then copies. This one only allocates, from a warm heap.
        "LayerNorm": lambda: torch.layer_norm(x, x.shape[1:], rest[0], rest[1], EPSILON),
        "MatMul": lambda: torch.mm(x, rest[0], out=y),
    }
    return calls[case.op]


def onnx_runtime(case: Case, buffers: Buffers) -> Call:
    helper = onnx.helper
    element = helper.np_dtype_to_tensor_dtype(np.dtype(case.dtype))
    inputs = {f"x{i}": array for i, array in enumerate(buffers.inputs)}
    op = {"SoftmaxV2": "Softmax", "LayerNorm": "LayerNormalization"}.get(case.op, case.op)
    attributes: dict[str, Any] = {"epsilon": EPSILON} if case.op == "LayerNorm" else {}
    graph = helper.make_graph(
        [helper.make_node(op, list(inputs), ["y"], **attributes)],
        op,
        [helper.make_tensor_value_info(name, element, a.shape) for name, a in inputs.items()],
        [helper.make_tensor_value_info("y", element, buffers.y.shape)],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=9)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = case.threads
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    binding = session.io_binding()
    for name, array in inputs.items():
        binding.bind_input(name, "cpu", 0, array.dtype, array.shape, array.ctypes.data)
    binding.bind_output("y", "cpu", 0, buffers.y.dtype, buffers.y.shape, buffers.y.ctypes.data)
    return lambda: session.run_with_iobinding(binding)


def numpy(case: Case, buffers: Buffers) -> Call:
    x, *rest = buffers.inputs
    y, row = buffers.y, buffers.per_row[0]

    def sigmoid() -> object:
        np.exp(np.negative(x, out=y), out=y)
        return np.reciprocal(np.add(y, 1, out=y), out=y)

    def softmax() -> object:
        np.exp(np.subtract(x, np.max(x, -1, out=row, keepdims=True), out=y), out=y)
        return np.divide(y, np.sum(y, -1, out=row, keepdims=True), out=y)

    def layer_norm() -> object:
        np.subtract(x, np.mean(x, -1, out=row, keepdims=True), out=y)
        variance = np.vecdot(y, y)[:, None] / case.columns
        np.divide(y, np.sqrt(variance + EPSILON), out=y)
        return np.add(np.multiply(y, rest[0], out=y), rest[1], out=y)

    calls: dict[str, Call] = {
        "Add": lambda: np.add(x, rest[0], out=y),
        "Tanh": lambda: np.tanh(x, out=y),
        "Sigmoid": sigmoid,
        "SoftmaxV2": softmax,
        "LayerNorm": layer_norm,
        "MatMul": lambda: np.matmul(x, rest[0], out=y),
    }
    return calls[case.op]


PEERS = {"PyTorch": pytorch, "ONNX Runtime": onnx_runtime, "NumPy": numpy}
