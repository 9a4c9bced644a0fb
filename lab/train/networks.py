"""The four networks and their losses. Each takes batches of BGR bytes, as OpenCV holds them."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from lab.render.marks import OTHER_SIGNS
from vision.crops import FACE_CLASSES


def block(
    inputs: int,
    outputs: int,
    stride: int = 1,
    dilation: int = 1,
    kernel: int | tuple[int, int] = 3,
    padding: tuple[int, int] | None = None,
) -> nn.Sequential:
    convolution = nn.Conv2d(
        inputs, outputs, kernel, stride, padding or dilation, dilation, bias=False
    )
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Sequential):
    def forward(self, x: Tensor) -> Tensor:
        return x + super().forward(x)


class Round(nn.Module):
    """A block for unwrapped faces, whose first and last rows are neighbours."""

    def __init__(
        self, inputs: int, outputs: int, stride: int = 1, kernel: tuple[int, int] = (3, 3)
    ) -> None:
        super().__init__()
        self.wrap = kernel[0] // 2
        self.block = block(inputs, outputs, stride, 1, kernel, (0, int(kernel[1] == 3)))

    def forward(self, x: Tensor) -> Tensor:
        x = x.permute(0, 2, 3, 1)  # As it lies in memory, or the backward pass is slow.
        wrapped = torch.cat([x[:, -self.wrap :], x, x[:, : self.wrap]], 1)
        return self.block(wrapped.permute(0, 3, 1, 2))


def normalised(crops: Tensor) -> Tensor:
    x = crops.float()
    x = x - x.mean((1, 2), keepdim=True)
    return (x / ((x * x).mean((1, 2, 3), keepdim=True).sqrt() + 3)).permute(0, 3, 1, 2)


def weighted(errors: Tensor, weights: Tensor) -> Tensor:
    return (errors * weights).sum() / (weights.sum() + 1)


class Finder(nn.Module):
    """For each cell: is it on a d12, a d6 or a domino; the centre, size and shape of that."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            block(3, 16, 2),
            block(16, 32, 2),
            Residual(block(32, 32)),
            block(32, 64, 2),
            Residual(block(64, 64)),
            Residual(block(64, 64, dilation=2)),
            Residual(block(64, 64)),
            block(64, 64, kernel=1, padding=(0, 0)),
            nn.Conv2d(64, 10, 1),
        )
        self.layers[-1].bias.data[:3] = -4

    def forward(self, pictures: Tensor) -> Tensor:
        # After the logarithm, dim light is only an offset.
        x = (pictures.float() + 20).log() - 4.7
        return self.layers(x.permute(0, 3, 1, 2)).flatten(2).transpose(1, 2)

    def losses(self, pictures: Tensor, heat: Tensor, heed: Tensor, shape: Tensor) -> list[Tensor]:
        out = self(pictures).float()
        surprise = functional.binary_cross_entropy_with_logits(out[..., :3], heat, reduction="none")
        focus = (out[..., :3].sigmoid() - heat).abs() + 0.05
        errors = (out[..., 3:] - shape).abs()
        return [
            4 * (surprise * focus * heed[..., None]).sum() / (heat.sum() + 1),
            weighted(errors[..., :3].sum(2), heat.sum(2)),
            0.5 * weighted(errors[..., 3:].sum(2), heat[..., 2]),
        ]


class Poser(nn.Module):
    """Is it nothing, a d12 or a d6, and is it hidden; for each cell, the face that it lies on."""

    def __init__(self) -> None:
        super().__init__()
        self.near = nn.Sequential(
            block(3, 32, 2), block(32, 64, 2), Residual(block(64, 64)), Residual(block(64, 64))
        )
        self.far = nn.Sequential(
            block(64, 112, 2), Residual(block(112, 112)), Residual(block(112, 112))
        )
        self.whole = nn.Sequential(block(112, 128, 2), block(128, 192, padding=(0, 0)))
        self.verdict = nn.Conv2d(192, 4, 1)
        self.hint = nn.Conv2d(192, 112, 1)
        self.back = nn.Sequential(block(112, 64), nn.Upsample(scale_factor=2))
        self.faces = nn.Sequential(block(64, 48), nn.Conv2d(48, 7, 1))

    def forward(self, crops: Tensor) -> tuple[Tensor, Tensor]:
        near = self.near(normalised(crops))
        far = self.far(near)
        whole = self.whole(far)
        faces = self.faces(near + self.back(far + self.hint(whole)))
        return self.verdict(whole).flatten(1), faces.flatten(2).transpose(1, 2)

    def losses(
        self, crops: Tensor, kind: Tensor, hidden: Tensor, top: Tensor, heat: Tensor, shape: Tensor
    ) -> list[Tensor]:
        verdict, faces = (out.float() for out in self(crops))
        binary = functional.binary_cross_entropy_with_logits
        spread = (top * ((top + 1e-9).log() - faces[..., 0].log_softmax(1))).sum(1)
        errors = (faces[..., 2:] - shape).abs()
        return [
            functional.cross_entropy(verdict[:, :3], kind),
            weighted(binary(verdict[:, 3], hidden, reduction="none"), kind > 0),
            weighted(spread, top.sum(1)),
            10 * weighted(binary(faces[..., 1], heat, reduction="none").mean(1), kind > 0),
            weighted(errors.sum(2) + errors[..., 2:].sum(2), heat * 0.3 + top * 4),
        ]


class Squarer(nn.Module):
    """Is it nothing, a domino's face or its back, and is it hidden; where its corners truly are."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            block(3, 32, 2),
            block(32, 48, 2),
            Residual(block(48, 48)),
            Residual(block(48, 48)),
            block(48, 96, 2),
            Residual(block(96, 96)),
            Residual(block(96, 96)),
            block(96, 192, kernel=(4, 7), padding=(0, 0)),
            Residual(block(192, 192, kernel=1, padding=(0, 0))),
            nn.Conv2d(192, 12, 1),
        )

    def forward(self, crops: Tensor) -> Tensor:
        return self.layers(normalised(crops)).flatten(1)

    def losses(
        self, crops: Tensor, kind: Tensor, hidden: Tensor, shifts: Tensor, near: Tensor
    ) -> list[Tensor]:
        out = self(crops).float()
        covered = functional.binary_cross_entropy_with_logits(out[:, 3], hidden, reduction="none")
        return [
            functional.cross_entropy(out[:, :3], kind),
            weighted(covered, kind > 0),
            3 * weighted((out[:, 4:] - shifts).abs().mean(1), near),
        ]


class Reader(nn.Module):
    """The numeral or the pips on an unwrapped face, and the features that they were told by."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            Round(3, 32),
            Round(32, 64, 2),
            Round(64, 64),
            Round(64, 96, 2),
            Round(96, 96),
            Round(96, 160, kernel=(3, 4)),
            Round(160, 128, kernel=(9, 1)),
        )
        self.centred = nn.BatchNorm1d(128)
        self.classes = nn.Linear(128, FACE_CLASSES + len(OTHER_SIGNS))

    def forward(self, faces: Tensor) -> tuple[Tensor, Tensor]:
        """The other signs are told apart only in training. Here they are all illegible."""
        features = self._features(faces)
        scores = self.classes(features)
        illegible = torch.cat([scores[:, :1], scores[:, FACE_CLASSES:]], 1).logsumexp(1, True)
        return torch.cat([illegible, scores[:, 1:FACE_CLASSES]], 1), features

    def losses(self, faces: Tensor, value: Tensor) -> list[Tensor]:
        return [functional.cross_entropy(self.classes(self._features(faces)).float(), value)]

    def _features(self, faces: Tensor) -> Tensor:
        return self.centred(self.layers(normalised(faces)).amax((2, 3)))
