"""What the estimators of one ranking share: the uses of its words, and what tells artefacts from changes."""

import numpy as np

from wordtide.change.from_uses.explanation.arrivals import SourceCounts
from wordtide.change.from_uses.explanation.names_and_titles import NamesAndTitles
from wordtide.change.from_uses.explanation.spellings import OtherSpellings
from wordtide.progress import Progress
from wordtide.stats.permutation import compile_kernel
from wordtide.tasks import run_tasks
from wordtide.uses.encoders.adjacent_tokens import AdjacentTokenEncoder
from wordtide.uses.encoders.topics import TopicEncoder
from wordtide.uses.index import UseIndex
from wordtide.uses.sources import Sources
from wordtide.uses.timeline import Timeline


class RankedUses:
    """The index of the ranked words' uses, with the encoders, the names and the spellings of their texts."""

    def __init__(self, timeline: Timeline, sources: Sources, word_ids: np.ndarray, progress: Progress) -> None:
        """Learn the encoders, index the uses and count the words, all at the same time."""
        self.timeline = timeline
        self.sources = sources
        corpus = timeline.corpus

        def learn_encoder() -> None:
            self.encoder = TopicEncoder.of(corpus)

        def index_uses() -> None:
            self.index = UseIndex(timeline, word_ids)

        def count_words() -> None:
            self.names = NamesAndTitles(timeline)
            self.adjacent_encoder = AdjacentTokenEncoder(corpus)
            self.source_counts = SourceCounts.count(timeline, sources)

        def run(number: int, progress: Progress) -> None:
            progress.update(0, "Learning which contexts are alike")
            jobs[number]()
            progress.update(1)

        jobs = [learn_encoder, compile_kernel, index_uses, count_words]
        run_tasks(run, [1] * len(jobs), None, progress)
        self.spellings = OtherSpellings(corpus, self.encoder.table, self.source_counts.counts)
