"""A pretrained transformer at work. It imports torch, so it is for the worker alone."""

from __future__ import annotations

import os
import pickle
import re
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers

from wordtide.corpus.search.passage import Parts
from wordtide.errors import WordtideError, some_of
from wordtide.models.space import unit_rows
from wordtide.uses.contextual import eight_bits
from wordtide.uses.contextual.checkpoint import MARKS, PIECES_A_SIDE, Checkpoint

_LAST_LAYERS, _MOST_PIECES_OF_A_WORD = 4, 32
_LEAST_WIDTH_FOR_EIGHT_BITS, _LEAST_AGREEMENT, _FEWEST_TO_JUDGE = 768, 0.98, 8
# torch and safetensors raise no MemoryError, and pass on the system's words.
_NO_MEMORY = re.compile(
    r"allocate memory|(?:not enough|out of) memory|bad_alloc|paging file|os error 1455", re.IGNORECASE
)
# Which channels run large depends on the model and hardly on the text, so any few lines show it.
_EXERCISES = (
    ("In 1848, when the news had reached the harbour, the ", "assembly", " met again; nobody knew what to do."),
    ("“Is it true?” she asked. The Bank of England had raised its ", "rate", " by 2 per cent, and prices fell."),
    ("Gallia est omnis divisa in ", "partes", " tres, quarum unam incolunt Belgae, aliam Aquitani."),
    ("ἄνδρα μοι ἔννεπε, ", "μοῦσα", ", πολύτροπον, ὃς μάλα πολλὰ πλάγχθη."),
)


class Pieces(NamedTuple):
    """A passage as the model's ids."""

    ids: list[int]
    pooled: slice
    """The places whose vectors stand for the use."""


class Network:
    def __init__(self, checkpoint: Checkpoint) -> None:
        torch.set_num_threads(1)  # batches run side by side
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self._checkpoint = checkpoint
        try:
            self._tokenizer, self.unknown_piece = _load_tokenizer(checkpoint)
            self._model = _load_model(checkpoint)
            frame = self._tokenizer.encode("a")
            own = [place for place, special in enumerate(frame.special_tokens_mask) if not special]
            self._opening, self._closing = frame.ids[: own[0]], frame.ids[own[-1] + 1 :]
            self.encode([self.split(_EXERCISES[0])])
        except (WordtideError, MemoryError):
            raise
        except pickle.UnpicklingError as error:
            raise WordtideError(
                f"The weights of “{checkpoint.name}” are damaged, or hold more than numbers, so they were not loaded. "
                "Look for a copy of the model with a file named model.safetensors."
            ) from error
        except Exception as error:  # three libraries read the files, and each fails in its own ways
            if _NO_MEMORY.search(str(error)):
                raise WordtideError(
                    f"There is not enough memory to load “{checkpoint.name}”. Close other programs, or choose a "
                    "smaller encoder."
                ) from error
            cause = str(error).strip().partition("\n")[0][:200]
            raise WordtideError(
                f"“{checkpoint.name}” could not be loaded. It may be damaged, or of a kind that Wordtide cannot run. "
                f"The library said: {cause}"
            ) from error

    def split(self, passage: Parts) -> Pieces:
        pieces = partial(self._tokenizer.encode, add_special_tokens=False)
        if self._checkpoint.marks_target:  # each part by itself, as in XL-LEXEME's training
            before, word, after, opening, closing = (pieces(each).ids for each in (*passage, *MARKS))
            word = opening + word[:_MOST_PIECES_OF_A_WORD] + closing
        else:
            found, start = pieces("".join(passage)), len(passage[0])
            first = sum(end <= start for _, end in found.offsets)
            last = sum(begin < start + len(passage[1]) for begin, _ in found.offsets)
            last = min(last, first + _MOST_PIECES_OF_A_WORD)
            before, word, after = found.ids[:first], found.ids[first:last], found.ids[last:]
        before = self._opening + before[-PIECES_A_SIDE:]
        ids = before + word + after[:PIECES_A_SIDE] + self._closing
        # Where the tokeniser has dropped the word, too, the whole passage stands for it.
        is_whole = self._checkpoint.marks_target or not word
        return Pieces(ids, slice(0, len(ids)) if is_whole else slice(len(before), len(before) + len(word)))

    def count_pieces(self, text: str) -> int:
        return len(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def encode(self, batch: Sequence[Pieces]) -> np.ndarray:
        """A row of unit length for each: the mean of the word's pieces in the last layers.

        A model that marks the word was trained to put its meaning in the mean of all pieces in the very last.
        """
        layers = self._layers(batch)[:, 1:]
        return unit_rows(layers[:, -1] if self._checkpoint.marks_target else layers[:, -_LAST_LAYERS:].mean(axis=1))

    def _layers(self, batch: Sequence[Pieces]) -> np.ndarray:
        ids = torch.zeros((len(batch), max(len(each.ids) for each in batch)), dtype=torch.long)
        present, shares = torch.zeros_like(ids), torch.zeros(ids.shape)
        for row, (own, pooled) in enumerate(batch):
            ids[row, : len(own)], present[row, : len(own)] = torch.tensor(own), 1
            shares[row, pooled] = 1 / (pooled.stop - pooled.start)
        with torch.inference_mode():
            states = self._model(input_ids=ids, attention_mask=present, output_hidden_states=True).hidden_states
            return np.asarray(torch.cat([shares[:, None] @ each for each in states], dim=1).numpy())

    def use_eight_bits(self, trial: Sequence[Pieces] | None = None) -> bool:
        """With a `trial`, only for a large model that reads those passages nearly as before. Says if it does."""
        is_small = self._checkpoint.shape.width < _LEAST_WIDTH_FOR_EIGHT_BITS
        if not eight_bits.are_supported() or (trial is not None and (is_small or len(trial) < _FEWEST_TO_JUDGE)):
            return False
        exact = self.encode(trial) if trial else None
        restore = eight_bits.quantise(self._model, partial(self.encode, list(map(self.split, _EXERCISES))))
        if trial and exact is not None and agreement(exact, self.encode(trial)) < _LEAST_AGREEMENT:
            restore()
            return False
        return True


def agreement(one: np.ndarray, other: np.ndarray) -> float:
    """The mean cosine of two readings of the same uses, without what all those uses share."""
    first, second = (unit_rows(each - each.mean(axis=0)) for each in (one, other))
    return float(np.einsum("ij,ij->i", first, second).mean())


def _load_tokenizer(checkpoint: Checkpoint) -> tuple[Any, int | None]:
    loaded = transformers.AutoTokenizer.from_pretrained(
        checkpoint.folder, local_files_only=True, trust_remote_code=False
    )
    loaded.backend_tokenizer.no_padding()
    loaded.backend_tokenizer.no_truncation()
    return loaded.backend_tokenizer, loaded.unk_token_id


def _load_model(checkpoint: Checkpoint) -> torch.nn.Module:
    # Left to itself, the library may fetch compiled layers from the hub, even for a model in a folder.
    os.environ["USE_HUB_KERNELS"] = "NO"
    model, report = transformers.AutoModel.from_pretrained(
        checkpoint.folder,
        local_files_only=True,
        trust_remote_code=False,
        weights_only=True,
        use_kernels=False,
        attn_implementation="eager",  # a model's config may name another, which would be code from the hub
        dtype=torch.float32,
        output_loading_info=True,
    )
    # The library fills missing weights with random numbers, and only warns.
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith(("pooler.", "decoder."))):
        raise WordtideError(f"“{checkpoint.name}” lacks some of its weights: {some_of(missing, 2)}.")
    return (model.get_encoder() if model.config.is_encoder_decoder else model).eval()
