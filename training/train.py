"""Draw the scenes and train both networks again, a core each: make weights."""

import argparse
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import torch
from batches import Batch, finder_batches, namer_batches
from networks import Finder, Namer, finder_loss, namer_loss
from numpy.random import Generator
from stock import Stock, training_stock
from torch import Tensor, nn


@dataclass(frozen=True)
class Recipe:
    name: str
    network: Callable[[], nn.Module]
    batches: Callable[[Stock, Generator], Iterator[Batch]]
    loss: Callable[[Tensor, Tensor], Tensor]
    steps: int
    free_axes: dict[int, str]


RECIPES = (
    Recipe("finder", Finder, finder_batches, finder_loss, 11_000, {2: "height", 3: "width"}),
    Recipe("namer", Namer, namer_batches, namer_loss, 6_000, {0: "crops"}),
)


def train(recipe: Recipe, seed: int, share: float, folder: Path) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    rng, steps, began = np.random.default_rng(seed), round(recipe.steps * share), time.monotonic()
    network = recipe.network().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, steps, pct_start=0.1)
    losses = []
    for inputs, truth in islice(recipe.batches(training_stock(rng), rng), steps):
        given = torch.from_numpy(inputs).contiguous(memory_format=torch.channels_last)
        loss = recipe.loss(network(given), torch.from_numpy(truth))
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 5)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if len(losses) % (steps // 20) == 0:
            done = f"{len(losses)} of {steps} steps in {(time.monotonic() - began) / 60:.1f} min"
            print(f"{recipe.name}: {done}, loss {np.mean(losses[-steps // 20 :]):.3f}", flush=True)
    torch.onnx.export(
        network.eval(),
        (given[:1],),
        folder / f"index_{recipe.name}.onnx",
        input_names=["pixels"],
        dynamic_axes={"pixels": recipe.free_axes},
        dynamo=False,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--share", type=float, default=1, help="of the usual number of steps")
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[1] / "data")
    options = parser.parse_args()
    with ProcessPoolExecutor(len(RECIPES), get_context("spawn")) as pool:
        runs = [pool.submit(train, r, options.seed, options.share, options.out) for r in RECIPES]
    for run in runs:
        run.result()


if __name__ == "__main__":
    main()
