"""Small neural networks. Each is described once, as a function of `Layers`, which NumPy runs and PyTorch trains."""

from leafseg_core.nn.functions import matmul, sigmoid, softmax
from leafseg_core.nn.layers import Architecture, Layers, Tensor
from leafseg_core.nn.runner import run

__all__ = ["Architecture", "Layers", "Tensor", "matmul", "run", "sigmoid", "softmax"]
