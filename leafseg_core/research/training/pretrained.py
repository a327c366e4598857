"""First weights from ImageNet, for a network that is built on `nn.mobilenet`."""

from collections.abc import Sequence

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file

from leafseg_core.nn.mobilenet import BLOCKS
from leafseg_core.research.datasets.manifest import PRETRAINED
from leafseg_core.research.training.network import Network

MOBILENET = "timm/mobilenetv3_small_100.lamb_in1k"
MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # of the RGB that it was trained on


def load_mobilenet(network: Network, stem_mix: Sequence[Sequence[float]]) -> None:
    """Copy the weights in. `stem_mix` says, for each input channel, how much red, green and blue it stands for."""
    tensors = load_file(hf_hub_download(MOBILENET, "model.safetensors", revision=PRETRAINED[MOBILENET]))
    mix = torch.tensor(stem_mix, dtype=torch.float32)
    tensors["conv_stem.weight"] = torch.einsum("ic,ocyx->oiyx", mix, tensors["conv_stem.weight"])
    for name, (conv, norm) in _their_names().items():
        if layer := network.layers.get(name):
            for module, prefix in ((layer.conv, conv), (layer.norm, norm)):
                if module:
                    module.load_state_dict({key: tensors[f"{prefix}.{key}"] for key in module.state_dict()})


def _their_names() -> dict[str, tuple[str, str]]:
    """For each of our layers, timm's convolution and normalisation."""
    names = {"stem": ("conv_stem", "bn1"), "last": ("blocks.5.0.conv", "blocks.5.0.bn1")}
    for block in BLOCKS:
        roles = {"expand": ("conv_pw", "bn1"), "filter": ("conv_dw", "bn2"), "project": ("conv_pwl", "bn3")}
        if block is BLOCKS[0]:
            roles = {"filter": ("conv_dw", "bn1"), "project": ("conv_pw", "bn2")}
        roles |= {"squeeze": ("se.conv_reduce", ""), "gate": ("se.conv_expand", "")}
        at = f"blocks.{block.name}"
        names |= {f"{block.name}.{role}": (f"{at}.{conv}", f"{at}.{norm}") for role, (conv, norm) in roles.items()}
    return names
