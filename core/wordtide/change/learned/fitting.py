"""Training one network, on one core or on a graphics card. Imported only where a network is trained."""

import copy
import math
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from wordtide.change.learned.crossfit import Fold
from wordtide.change.learned.network import Seq2Seq
from wordtide.change.learned.sequences import Sequences
from wordtide.change.training_log import epoch_event
from wordtide.errors import WordtideError
from wordtide.progress import Progress
from wordtide.settings import Values

_PATIENCE = 8
_WARM_UP = 0.1
_WORDS_AT_ONCE = 1024


def choose_device(asked: str) -> str:
    if asked == "auto" and torch.cuda.is_available():
        return "cuda"
    return "mps" if asked == "auto" and torch.backends.mps.is_available() else "cpu"


class Fitted:
    """A network, trained when this is made."""

    def __init__(self, data: Sequences, fold: Fold, design: Values, device: str, progress: Progress) -> None:
        # One thread gives the same bytes on any number of cores. The folds keep the other cores busy.
        torch.set_num_threads(1)
        torch.set_flush_denormal(True)
        self._device, self._generator = device, torch.Generator().manual_seed(fold.seed)
        lengths = {"past": data.inputs - data.first_output, "future": data.vectors.shape[1] - data.inputs}
        outputs = {name: steps for name, steps in lengths.items() if steps}
        self.network = Seq2Seq(data.vectors.shape[2], outputs, design, self._generator).to(device)
        self._train(data, fold, design, progress)

    def _run(self, data: Sequences, rows: np.ndarray) -> tuple[Tensor, Tensor]:
        """What the network produces for these words, and its loss."""
        vectors, present = (torch.from_numpy(each[rows]).to(self._device) for each in (data.vectors, data.present))
        produced = self.network(vectors[:, : data.inputs], present[:, : data.inputs])
        return produced, self.network.loss(produced, vectors[:, data.first_output :], present[:, data.first_output :])

    def _apply(self, data: Sequences, rows: np.ndarray) -> Iterator[tuple[np.ndarray, float]]:
        self.network.eval()
        for start in range(0, len(rows), _WORDS_AT_ONCE):
            with torch.no_grad():
                produced, loss = self._run(data, rows[start : start + _WORDS_AT_ONCE])
            yield produced.cpu().numpy(), loss.item() * len(produced)

    def produce(self, data: Sequences) -> np.ndarray:
        return np.concatenate([produced for produced, _ in self._apply(data, np.arange(len(data.vectors)))])

    def _train(self, data: Sequences, fold: Fold, design: Values, progress: Progress) -> None:
        epochs, size, rate = design["epochs"], design["batch_size"], design["learning_rate"]
        optimiser = torch.optim.Adam(self.network.parameters(), rate, eps=1e-7, fused=self._device == "cpu" or None)
        best_loss, best_epoch, best_weights = math.inf, 0, None
        for epoch in range(epochs):
            self.network.train()
            order = fold.training[torch.randperm(len(fold.training), generator=self._generator).numpy()]
            total = 0.0
            for start in range(0, len(order), size):
                done = (epoch + start / len(order)) / epochs
                progress.update(done, "" if start else f"{fold.name}: round {epoch + 1} of {epochs}")
                optimiser.param_groups[0]["lr"] = rate * (_pace(done) if design["stops_early"] else 1)
                optimiser.zero_grad()
                produced, loss = self._run(data, order[start : start + size])
                loss.backward()
                optimiser.step()
                total += loss.item() * len(produced)
            validation = sum(loss for _, loss in self._apply(data, fold.validation)) / len(fold.validation)
            if not math.isfinite(validation + total):
                raise WordtideError(
                    "The training broke down: the vectors' numbers are too large. Use prepared vectors."
                )
            progress.announce(epoch_event(fold.name, epoch + 1, total / len(order), validation))
            if design["stops_early"] and validation < best_loss:
                best_loss, best_epoch, best_weights = validation, epoch, copy.deepcopy(self.network.state_dict())
            if best_weights and epoch - best_epoch >= _PATIENCE:
                break
        if best_weights:
            self.network.load_state_dict(best_weights)
        self.network.zero_grad()
        progress.update(1)


def _pace(done: float) -> float:
    """The share of the learning rate: it rises quickly, and falls along a cosine."""
    if done < _WARM_UP:
        return 0.2 + 0.8 * done / _WARM_UP
    return 0.52 + 0.48 * math.cos(math.pi * (done - _WARM_UP) / (1 - _WARM_UP))
