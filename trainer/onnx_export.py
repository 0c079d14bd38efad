"""Turns a model into ONNX that graphtell's onnxruntime-node reads."""

import contextlib
import copy
import io
import logging
import warnings
from typing import Any

import torch
from torch import Tensor, nn

# The newest that onnxruntime-node 1.17 reads.
IR_VERSION = 9


def to_onnx(model: nn.Module, inputs: dict[str, Tensor], output: str, free_dimensions: dict[int, Any]) -> Any:
    # Slow to import, and only a finished model needs it.
    import onnx

    # The exporter and the quantiser report every step.
    logging.disable(logging.WARNING)
    with warnings.catch_warnings(action="ignore"), contextlib.redirect_stdout(io.StringIO()):
        program: Any = torch.onnx.export(
            copy.deepcopy(model).cpu().eval(),
            tuple(inputs.values()),
            input_names=list(inputs),
            output_names=[output],
            dynamic_shapes=[free_dimensions for _ in inputs],
            opset_version=18,
        )
    exported = program.model_proto
    # Each node records its stack trace, with the paths of this machine.
    for node in exported.graph.node:
        del node.metadata_props[:]
    del exported.graph.metadata_props[:], exported.graph.value_info[:]
    exported.ir_version = IR_VERSION
    onnx.checker.check_model(exported)
    return exported
