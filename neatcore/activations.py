"""The activation functions by name, and the codes that node genes hold."""

from typing import Literal, get_args

Activation = Literal["sigmoid", "tanh", "identity", "relu", "gauss"]
ACTIVATIONS: tuple[Activation, ...] = get_args(Activation)
SIGMOID, TANH, IDENTITY, RELU, GAUSS = range(len(ACTIVATIONS))

SIGMOID_SLOPE = 4.924273
"""sigmoid(x) = 1 / (1 + exp(-slope * x)); gauss(x) = exp(-x * x); relu(x) = max(x, 0)."""
