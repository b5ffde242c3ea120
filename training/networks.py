"""The two networks, and their losses. The finder sees where indices are; the namer reads one."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from rifflelab.collect.photo.indices import JOKER, NOTHING
from rifflelab.models.card import SUITS


def _layer(
    inputs: int, outputs: int, *, size: int = 3, stride: int = 1, dilation: int = 1
) -> nn.Module:
    padding = dilation * (size - 1) // 2
    convolution = nn.Conv2d(inputs, outputs, size, stride, padding, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Finder(nn.Module):
    """Seven maps of a picture whose sides are multiples of 8, after CenterNet (Zhou et al. 2019).

    They are the log odds of an index's centre, its x and y within the square, the x and y of its
    upward direction, the log of its height, and the log odds that it is in a left corner.
    """

    def __init__(self) -> None:
        super().__init__()
        self.near = nn.Sequential(
            _layer(3, 16, size=4, stride=2), _layer(16, 32, size=4, stride=2), _layer(32, 32)
        )
        self.wide = nn.Sequential(
            _layer(32, 64, size=4, stride=2),
            _layer(64, 64),
            _layer(64, 64, dilation=2),
            _layer(64, 32, size=1),
            nn.Upsample(scale_factor=2),
        )
        self.maps = nn.Sequential(_layer(32, 32), nn.Conv2d(32, 7, 1))
        self.maps[1].bias.data = torch.tensor([-4, 0.5, 0.5, 0, 0, 3.4, 1])

    def forward(self, pictures: Tensor) -> Tensor:
        near = self.near(pictures / 128 - 1)
        return self.maps(near + self.wide(near))


def finder_loss(maps: Tensor, truth: Tensor) -> Tensor:
    """`truth` has the seven maps, with heat in place of log odds, then which squares count."""
    odds, heat, counted = maps[:, 0], truth[:, 0], truth[:, 7]
    chance, centres = odds.sigmoid(), heat == 1
    missed = -((1 - chance) ** 2) * functional.logsigmoid(odds)
    imagined = -((1 - heat) ** 4) * chance**2 * functional.logsigmoid(-odds) * counted
    near = heat > 0.3
    said, true = maps.permute(0, 2, 3, 1)[near], truth.permute(0, 2, 3, 1)[near]
    shape = (said[:, 1:6] - true[:, 1:6]).abs() @ torch.tensor([0.3, 0.3, 1, 1, 1.5])
    corner = functional.binary_cross_entropy_with_logits(said[:, 6], true[:, 6], reduction="none")
    placing = torch.where(centres, missed, imagined).sum() / centres.sum().clamp(min=1)
    return placing + (shape + 0.7 * corner).sum() / max(len(said), 1)


class Namer(nn.Module):
    """The log odds of each rank, a joker and nothing; then of each suit."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            _layer(3, 24, size=4, stride=2),
            _layer(24, 32),
            _layer(32, 64, stride=2),
            _layer(64, 64),
            _layer(64, 96, stride=2),
            _layer(96, 96),
            nn.Flatten(),
            nn.Linear(96 * 7 * 5, 128, bias=False),
            nn.BatchNorm1d(128),
            nn.ReLU(inplace=True),
            nn.Linear(128, NOTHING + 1 + len(SUITS)),
        )

    def forward(self, crops: Tensor) -> Tensor:
        return self.layers(2 * crops - 1)


def namer_loss(odds: Tensor, truth: Tensor) -> Tensor:
    """`truth` has a rank and a suit for each crop."""
    ranks, suits, suited = truth[:, 0], truth[:, 1], truth[:, 0] < JOKER
    rank_loss = functional.cross_entropy(odds[:, : NOTHING + 1], ranks, label_smoothing=0.003)
    suit_odds = odds[suited, NOTHING + 1 :]
    return rank_loss + functional.cross_entropy(suit_odds, suits[suited], label_smoothing=0.003)
