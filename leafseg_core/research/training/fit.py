"""The one training loop."""

import time
from collections.abc import Callable

import torch
from tqdm import tqdm

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
Tensors = dict[str, torch.Tensor]
_WARM_UP = 0.06  # of the schedule


def fit(
    model: torch.nn.Module,
    draw: Callable[[], Tensors],
    loss: Callable[[Tensors], torch.Tensor],
    steps: int,
    rate: float = 6e-3,
    *,
    weight_decay: float = 0.05,
    seconds: float = float("inf"),
    half_precision: bool = True,
    name: str = "Training",
) -> int:
    """Train with AdamW on `DEVICE`, and return the number of steps taken.

    The learning rate rises, then falls to zero at `steps` or `seconds`, whichever comes first.
    `half_precision` applies on a GPU alone, since few processors gain by it.
    """
    model.to(DEVICE, memory_format=torch.channels_last).train()
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    groups = [
        {"params": [parameter for parameter in trained if parameter.ndim > 1], "weight_decay": weight_decay},
        {"params": [parameter for parameter in trained if parameter.ndim == 1], "weight_decay": 0},
    ]
    optimiser = torch.optim.AdamW(groups, rate, betas=(0.9, 0.99), fused=True)
    step, start, running = 0, time.monotonic(), torch.zeros((), device=DEVICE)
    with tqdm(desc=name, total=steps, mininterval=15) as bar:
        while (done := max((step + 0.5) / steps, (time.monotonic() - start) / seconds)) < 1:
            for group in optimiser.param_groups:
                group["lr"] = rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            batch = draw()
            with torch.autocast("cuda", torch.bfloat16, enabled=half_precision and DEVICE.type == "cuda"):
                value = loss(batch)
            optimiser.zero_grad()
            value.backward()
            torch.nn.utils.clip_grad_norm_(trained, 2)
            optimiser.step()
            step += 1
            running += (value.detach() - running) / min(step, 100)
            if step % 100 == 0:  # reading the loss waits for the GPU
                bar.set_postfix(loss=running.item(), refresh=False)
            bar.update()
    model.eval()
    return step
