"""Does the default ranking agree with people's judgments of change, in English, German and Latin?

    python benchmarks/human_gold.py DATA [--presets]

DATA holds the unpacked change-gold, latinise and benchmarks. Every step has default settings. With --presets each
corpus is imported with its language, which leaves out its function words.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import mean

from wordtide import Project

METHODS = ("auto", "procr", "combined")
CHANGED_IN_LATIN = ("pontifex", "sanctus", "beatus", "sacramentum", "scriptura", "imperator")


def corpora(data):
    """Each language's texts, table of dates, cut and gold."""
    for language, folder in (("en", data / "change-gold/english"), ("de", data / "change-gold/german")):
        yield language, folder / "texts", None, "cuts:1900", folder
    texts, table = data / "latinise/preprocessed_lemmas_2024", data / "latinise/latinise_metadata_2024.csv"
    yield "la", texts, table, "cuts:1", data / "benchmarks/semeval-latin"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--presets", action="store_true")
    arguments, scores = parser.parse_args(), {method: [] for method in METHODS}
    for language, texts, table, periods, gold in corpora(arguments.data):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            project = Project.create(folder)
            preset = language if arguments.presets else None
            project.import_texts(texts, metadata=table, language=preset, settings={"tokenised": True})
            project.train(periods=periods)
            for method in METHODS:
                # As version 0.3 showed it by default.
                ranking = project.rank(method, settings={"scale": "relative"} if method == "combined" else {})
                found = {row["metric"]: row for row in project.evaluate(gold).table() if row["subset"] == "all"}
                scores[method].append(found["spearman"]["value"])
                interval = "{value:.2f} ({low:.2f} to {high:.2f})".format(**found["spearman"])
                print(f"{language} {method}: {interval}, {found['coverage']['value']:.0%} of the words", flush=True)
                if language == "la" and method == "auto":
                    words = ranking.table().column("word")
                    print("  top", ", ".join(f"{w} {(words.index(w) + 1) / len(words):.1%}" for w in CHANGED_IN_LATIN))
    print("Means:", ", ".join(f"{method} {mean(each):.2f}" for method, each in scores.items()))


if __name__ == "__main__":
    main()
