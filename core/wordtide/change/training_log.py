"""Loss curves and trials: shown while a method learns, and kept with its ranking."""

from collections.abc import Iterable
from typing import Any

from wordtide.progress import Event, Progress
from wordtide.settings import Values
from wordtide.table import Table

FOLD, TRIAL = "Fold", "Trial"


def epoch_event(run: str, epoch: int, training: float, validation: float) -> Event:
    return {"kind": "epoch", "run": run, "epoch": epoch, "training": training, "validation": validation}


def trial_event(number: int, tried: Values, **outcome: float) -> Event:
    return {"kind": "trial", "trial": number + 1, **outcome, **tried}


def labelled(progress: Progress, name: str) -> Progress:
    """For one of several pieces of work in a job: its messages and events say which."""
    return Progress(
        lambda fraction, message: progress.update(fraction, message and f"{name}: {message}"),
        lambda event: progress.announce({"work": name, **event}),
    )


class TrainingLog:
    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.events = list(events)

    def add(self, event: Event) -> None:
        self.events.append(event)

    def lasting(self) -> list[Event]:
        """In an order that does not depend on the cores, and without the curves that a resumed search lacks."""
        kept = [event for event in self.events if not event.get("run", "").startswith(TRIAL)]
        return sorted(kept, key=lambda event: (event.get("trial", 0), event.get("run", ""), event.get("epoch", 0)))

    def losses(self) -> Table:
        rows = [
            (
                ", ".join(filter(None, (each.get("work"), each["run"]))),
                each["epoch"],
                each["training"],
                each["validation"],
            )
            for each in self._of_kind("epoch")
        ]
        return Table(("run", "epoch", "training", "validation"), rows)

    def trials(self) -> Table:
        trials = self._of_kind("trial")
        columns = tuple(dict.fromkeys(key for trial in trials for key in trial if key != "kind")) or ("trial",)
        return Table(columns, [tuple(map(trial.get, columns)) for trial in trials])

    def _of_kind(self, kind: str) -> list[dict[str, Any]]:
        return [event for event in self.events if event["kind"] == kind]
