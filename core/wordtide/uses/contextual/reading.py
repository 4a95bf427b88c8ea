"""From uses to cached vectors: the passages that a model is given, the time that it takes, and the work."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from statistics import fmean

import psutil
import regex

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.search.hits import Hits
from wordtide.corpus.search.passage import Parts, excerpt, is_lemmas_only
from wordtide.errors import counted
from wordtide.progress import Progress
from wordtide.tasks import available_cores, run_for_each
from wordtide.uses.contextual.cache import VectorCache, key_of
from wordtide.uses.contextual.checkpoint import PIECES_A_SIDE, Checkpoint, Shape
from wordtide.uses.contextual.shelf import remember

_LETTERS_A_SIDE, _BATCH = 300, 16
_STARTING_SECONDS, _SECONDS_TO_LOAD_A_WEIGHT, _OPERATIONS_A_SECOND = 10, 6e-8, 6e10
_TOO_MANY_UNKNOWN = 0.05
_TOO_MANY_PIECES_A_WORD = 3
_PASSAGES_TO_JUDGE_BY = 50
# In a script without spaces, a character or a syllable's worth of letters counts as a word.
_WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}]|[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Hangul}]{1,3}|[\p{L}\p{M}--\p{Han}]+",
    regex.V1,
)
LEMMAS_ONLY = "The corpus holds lemmas and not running text, which is not what an encoder was trained to read."


def passages_of(corpus: Corpus, uses: Hits) -> list[Parts]:
    places = zip(uses.starts.tolist(), uses.lengths.tolist(), strict=True)
    found = (excerpt(corpus, token, length, _LETTERS_A_SIDE, mark="") for token, length in places)
    return [(_as_printed_now(before), _as_printed_now(word), _as_printed_now(after)) for before, word, after in found]


def _as_printed_now(text: str) -> str:
    """Models learnt from composed letters, without a long s or soft hyphens."""
    return unicodedata.normalize("NFC", text).replace("ſ", "s").replace("\xad", "")


def unread(cache: VectorCache, passages: Sequence[Parts]) -> list[Parts]:
    distinct = list(dict.fromkeys(passages))
    return [
        each for each, is_there in zip(distinct, cache.has(list(map(key_of, distinct))), strict=True) if not is_there
    ]


def reading_seconds(shape: Shape, passages: int) -> float:
    if not passages:
        return 1
    cores = min(available_cores(), psutil.cpu_count(logical=False) or 1)
    operations = passages * 2 * PIECES_A_SIDE * 2 * shape.weights
    return _STARTING_SECONDS + _SECONDS_TO_LOAD_A_WEIGHT * shape.weights + operations / _OPERATIONS_A_SECOND / cores


def read(checkpoint: Checkpoint, cache: VectorCache, passages: Sequence[Parts], progress: Progress) -> None:
    """Each batch is kept as soon as it is done, so work that is cancelled goes on from there."""
    remember(checkpoint)
    cache.discard_if_damaged()
    if not (waiting := unread(cache, passages)):
        return
    seconds = reading_seconds(checkpoint.shape, len(waiting))
    loading, reading = progress.split(_STARTING_SECONDS, seconds - _STARTING_SECONDS)
    loading.update(0, "Loading the encoder")
    from wordtide.uses.contextual.network import Network

    network = Network(checkpoint)
    pieces = list(map(network.split, waiting))
    # It is settled at the first reading, so that a project's vectors are all of one sort.
    bits = cache.about().get("bits")
    in_eight_bits = bits != 32 and network.use_eight_bits(None if bits else pieces[:_BATCH])
    unknown = fmean(piece == network.unknown_piece for each in pieces for piece in each.ids)
    sample = waiting[:: max(len(waiting) // _PASSAGES_TO_JUDGE_BY, 1)]
    words = [word for passage in sample for word in _WORD.findall("".join(passage))]
    pieces_a_word = network.count_pieces(" ".join(words)) / max(len(words), 1)
    bits = bits or (8 if in_eight_bits else 32)
    cache.describe(name=checkpoint.name, bits=bits, unknown=unknown, pieces_a_word=pieces_a_word)
    loading.update(1)
    by_length = sorted(range(len(waiting)), key=lambda row: len(pieces[row].ids))

    def read_batch(start: int) -> None:
        rows = by_length[start : start + _BATCH]
        cache.add([key_of(waiting[row]) for row in rows], network.encode([pieces[row] for row in rows]))

    run_for_each(read_batch, range(0, len(waiting), _BATCH), f"Reading {counted(len(waiting), 'passage')}", reading)


def cautions(corpus: Corpus, cache: VectorCache) -> list[str]:
    about, found = cache.about(), [LEMMAS_ONLY] if is_lemmas_only(corpus) else []
    if about.get("unknown", 0) > _TOO_MANY_UNKNOWN:
        found.append(
            f"“{about['name']}” has no pieces for {about['unknown']:.0%} of this text, and reads those as blanks. It "
            "was probably not made for this language or script."
        )
    elif about.get("pieces_a_word", 0) > _TOO_MANY_PIECES_A_WORD:  # a tokeniser of bytes knows every piece
        found.append(
            f"“{about['name']}” cuts a word of this text into {about['pieces_a_word']:.1f} pieces on average, where "
            "one or two are usual. It was probably not made for this language or script."
        )
    return found
