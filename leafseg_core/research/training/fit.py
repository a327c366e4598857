"""The one training loop."""

import time
from collections import Counter
from collections.abc import Callable

import torch
from tqdm import tqdm

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
Tensors = dict[str, torch.Tensor]
_WARM_UP = 0.06  # of the schedule
_UNRECORDED = 3  # first steps, in which PyTorch makes the optimiser's state and picks its kernels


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
    `half_precision` applies on a GPU alone, since few processors gain by it. There `loss` is recorded as a CUDA
    graph, so it may not read a tensor's value, nor draw a random number but on the device.
    """
    model.to(DEVICE, memory_format=torch.channels_last).train()
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    groups = [
        {"params": [parameter for parameter in trained if parameter.ndim > 1], "weight_decay": weight_decay},
        {"params": [parameter for parameter in trained if parameter.ndim == 1], "weight_decay": 0},
    ]
    is_on_gpu, current_rate = DEVICE.type == "cuda", torch.tensor(rate, device=DEVICE)
    optimiser = torch.optim.AdamW(groups, current_rate, betas=(0.9, 0.99), fused=True, capturable=is_on_gpu)

    def learn(batch: Tensors) -> torch.Tensor:
        optimiser.zero_grad()
        with torch.autocast("cuda", torch.bfloat16, enabled=half_precision and is_on_gpu, cache_enabled=False):
            value = loss(batch)
        value.backward()
        torch.nn.utils.clip_grad_norm_(trained, 2)
        optimiser.step()
        return value.detach()

    take_step = _as_cuda_graphs(learn) if is_on_gpu else learn
    step, start, running = 0, time.monotonic(), torch.zeros((), device=DEVICE)
    with tqdm(desc=name, total=steps, mininterval=15) as bar:
        while (done := max((step + 0.5) / steps, (time.monotonic() - start) / seconds)) < 1:
            current_rate.fill_(rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP)))
            step += 1
            running += (take_step(draw()) - running) / min(step, 100)
            if step % 100 == 0:  # reading the loss waits for the GPU
                bar.set_postfix(loss=running.item(), refresh=False)
            bar.update()
    model.eval()
    return step


def _as_cuda_graphs(learn: Callable[[Tensors], torch.Tensor]) -> Callable[[Tensors], torch.Tensor]:
    """Small kernels take longer to launch than to run, so the step for each shape of batch is recorded and replayed."""
    seen, recorded = Counter[tuple](), {}

    def replay(batch: Tensors) -> torch.Tensor:
        shapes = tuple(x.shape for x in batch.values())
        seen[shapes] += 1
        if seen[shapes] <= _UNRECORDED:
            return learn(batch)
        if shapes not in recorded:
            graph, inputs = torch.cuda.CUDAGraph(), {name: x.clone() for name, x in batch.items()}
            with torch.cuda.graph(graph):
                recorded[shapes] = graph, inputs, learn(inputs)
        graph, inputs, value = recorded[shapes]
        for name, x in batch.items():
            inputs[name].copy_(x)
        graph.replay()
        return value

    return replay
