"""The trainable form of `species.network`, started from ImageNet weights."""

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import nn
from torch.nn import functional

from leafseg_core.species.network import BLOCKS, Block

PRETRAINED = "timm/mobilenetv3_small_100.lamb_in1k"

Tensors = dict[str, torch.Tensor]


class Layer(nn.Module):
    """A convolution with its batch normalisation, or with a bias where `norm` is None."""

    def __init__(self, tensors: Tensors, conv: str, norm: str | None, stride: int = 1) -> None:
        super().__init__()
        kernel = tensors[f"{conv}.weight"]
        outputs, inputs, side, _ = kernel.shape
        groups = outputs if inputs == 1 else 1
        self.conv = nn.Conv2d(inputs * groups, outputs, side, stride, side // 2, groups=groups, bias=norm is None)
        self.conv.load_state_dict({key: tensors[f"{conv}.{key}"] for key in self.conv.state_dict()})
        self.norm = nn.BatchNorm2d(outputs) if norm else nn.Identity()
        self.norm.load_state_dict({key: tensors[f"{norm}.{key}"] for key in self.norm.state_dict()})

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.norm(self.conv(x))

    def folded(self) -> nn.Conv2d:
        return self.conv if self.conv.bias is not None else nn.utils.fuse_conv_bn_eval(self.conv, self.norm)


class Bottleneck(nn.ModuleDict):
    def __init__(self, tensors: Tensors, block: Block) -> None:
        at = f"blocks.{block.name}"
        if f"{at}.conv_pwl.weight" in tensors:
            layers = {
                "expand": Layer(tensors, f"{at}.conv_pw", f"{at}.bn1"),
                "filter": Layer(tensors, f"{at}.conv_dw", f"{at}.bn2", block.stride),
                "project": Layer(tensors, f"{at}.conv_pwl", f"{at}.bn3"),
            }
        else:
            layers = {
                "filter": Layer(tensors, f"{at}.conv_dw", f"{at}.bn1", block.stride),
                "project": Layer(tensors, f"{at}.conv_pw", f"{at}.bn2"),
            }
        if f"{at}.se.conv_reduce.weight" in tensors:
            layers["squeeze"] = Layer(tensors, f"{at}.se.conv_reduce", None)
            layers["gate"] = Layer(tensors, f"{at}.se.conv_expand", None)
        super().__init__(layers)
        self.block = block

    def forward(self, source: torch.Tensor) -> torch.Tensor:
        activate = functional.hardswish if self.block.hard_swish else functional.relu
        x = activate(self["expand"](source)) if "expand" in self else source
        x = activate(self["filter"](x))
        if "squeeze" in self:
            summary = functional.relu(self["squeeze"](functional.adaptive_avg_pool2d(x, 1)))
            x = x * functional.hardsigmoid(self["gate"](summary))
        x = self["project"](x)
        return x + source if x.shape == source.shape else x


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        tensors = load_file(hf_hub_download(PRETRAINED, "model.safetensors"))
        # Both planes start as grey pictures: a dark leaf, and its veins.
        grey = tensors["conv_stem.weight"].sum(1, keepdim=True)
        tensors["conv_stem.weight"] = torch.cat([-2 * grey, grey], 1)
        self.stem = Layer(tensors, "conv_stem", "bn1", 2)
        self.blocks = nn.ModuleList(Bottleneck(tensors, block) for block in BLOCKS)
        self.last = Layer(tensors, "blocks.5.0.conv", "blocks.5.0.bn1")

    def forward(self, planes: torch.Tensor) -> torch.Tensor:
        x = functional.hardswish(self.stem(planes))
        means = []
        for bottleneck in self.blocks:
            x = bottleneck(x)
            if bottleneck.block.pooled:
                means.append(functional.adaptive_avg_pool2d(x, 1))
        means.append(functional.adaptive_avg_pool2d(functional.hardswish(self.last(x)), 1))
        return torch.cat(means, 1).flatten(1)

    def weights(self) -> dict[str, np.ndarray]:
        """As `species.network.embed` takes them."""
        self.eval()
        layers = {"stem": self.stem, "last": self.last}
        for bottleneck in self.blocks:
            layers |= {f"{bottleneck.block.name}.{role}": layer for role, layer in bottleneck.items()}
        weights = {}
        for name, layer in layers.items():
            conv = layer.folded()
            weights[name], weights[f"{name}.bias"] = conv.weight.detach().numpy(), conv.bias.detach().numpy()
        return weights
