"""The trainable twin of `imaging.unet`, and the loop that fits it."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from tqdm import trange


class Layer(nn.Module):
    """A convolution whose batch normalisation is folded away when it is saved."""

    def __init__(self, inputs: int, outputs: int, kernel: tuple[int, int] = (1, 1), normalised: bool = True) -> None:
        super().__init__()
        self.is_ring = kernel == (1, 3)
        self.convolution = nn.Conv2d(inputs, outputs, kernel, padding=kernel[0] // 2, bias=not normalised)
        self.norm = nn.BatchNorm2d(outputs) if normalised else None

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        if self.is_ring:
            values = torch.cat([values[..., -1:], values, values[..., :1]], 3)
        values = self.convolution(values)
        return self.norm(values) if self.norm else values

    def folded(self) -> tuple[np.ndarray, np.ndarray]:
        plain = nn.utils.fuse_conv_bn_eval(self.convolution, self.norm) if self.norm else self.convolution
        return plain.weight.detach().permute(2, 3, 1, 0).numpy(), plain.bias.detach().numpy()


class UNet(nn.Module):
    def __init__(self, inputs: int, widths: Sequence[int], local: int, whole: int, is_ring: bool) -> None:
        super().__init__()
        kernel, self.step = ((1, 3), (1, 2)) if is_ring else ((3, 3), (2, 2))
        self.down = nn.ModuleList([Layer(inputs, widths[0]), *(Layer(a, b, kernel) for a, b in pairwise(widths))])
        self.mix = nn.ModuleList(Layer(width, width, kernel) for width in widths)
        self.context = Layer(2 * widths[-1], widths[-1], normalised=False)
        self.lift = nn.ModuleList(Layer(b, a) for a, b in pairwise(widths))
        self.up = nn.ModuleList(Layer(width, width, kernel) for width in widths[:-1])
        self.local = Layer(widths[0], local, normalised=False)
        self.whole = Layer(widths[-1], whole, normalised=False)

    def forward(self, inputs: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        values = inputs.permute(0, 3, 1, 2)
        levels: list[torch.Tensor] = []
        for down, mix in zip(self.down, self.mix, strict=True):
            values = down(functional.max_pool2d(values, self.step) if levels else values).relu()
            values = values + mix(values).relu()
            levels.append(values)
        context = self.context(torch.cat([values.mean((2, 3), True), values.amax((2, 3), True)], 1)).relu()
        values = values + context
        for level in reversed(range(len(levels) - 1)):
            lifted = functional.interpolate(self.lift[level](values), scale_factor=self.step)
            values = self.up[level](levels[level] + lifted).relu()
        return self.local(values).permute(0, 2, 3, 1).float(), self.whole(context)[:, :, 0, 0].float()

    def save(self, path: Path) -> None:
        self.eval()
        arrays = {}
        for name, layer in self.named_modules():
            if isinstance(layer, Layer):
                arrays[name], arrays[f"{name}.bias"] = (array.astype(np.float16) for array in layer.folded())
        np.savez_compressed(path, allow_pickle=False, **arrays)


def fit(network: UNet, batch_loss: Callable[[], torch.Tensor], steps: int, rate: float = 6e-3) -> None:
    network.to(memory_format=torch.channels_last).train()
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.1)
    progress = trange(steps, desc="Training", mininterval=5)
    running = 0.0
    for step in progress:
        with torch.autocast("cpu", torch.bfloat16):
            loss = batch_loss()
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2)
        optimiser.step()
        schedule.step()
        running += (loss.item() - running) / min(step + 1, 100)
        progress.set_postfix(loss=running, refresh=False)
