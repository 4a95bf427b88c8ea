"""How many findings do the defaults give in archives where no meaning changed, and are planted changes still found?

    python benchmarks/false_findings.py TXT_FOLDER [--archives mix chapters ...] [--seeds 1 2] [--plant] [--keep FOLDER]

TXT_FOLDER is that of the UN General Debate Corpus. archives.py describes the archives. A finding is a word that stands
out and is not set apart.
"""

import argparse
import tempfile
from pathlib import Path

from archives import Archives, write
from wordtide import Project

ARCHIVES = (
    *("plain", "lopsided", "small", "mix", "chapters", "pages", "rows"),
    *("long_s", "u_and_v", "reprints", "quotations", "groups_in_time"),
)
PLANTED_PAIRS = 10


def measure(name, seed, folder, arguments):
    archives = Archives(arguments.texts, seed, arguments.size, PLANTED_PAIRS if arguments.plant else 0)
    texts = getattr(archives, name)()
    planted = archives.planted
    path, table = write(texts, folder / "archive")
    project = Project.create(folder / "project")
    corpus = project.import_texts(path, metadata=table, language=arguments.language or None)
    if name == "groups_in_time":
        tables = {"keywords": corpus.keywords({"party": "new"}), "different uses": corpus.differences({"party": "new"})}
        return ", ".join(
            f"{sum(q < 0.05 for q in own.column('q'))} {what} with q < .05" for what, own in tables.items()
        )
    standing = [row for row in project.rank().table() if row["verdict"] == "stands out"]
    findings = [row["word"] for row in standing if not row["kind"]]
    false = [word for word in findings if word not in planted]
    outcome = f"{len(false)} false findings ({' '.join(false[:8])}), {len(standing) - len(findings)} set apart"
    return outcome + (f"; {len(findings) - len(false)} of {len(planted)} planted words found" if planted else "")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("texts", type=Path)
    parser.add_argument("--archives", nargs="+", choices=ARCHIVES, default=ARCHIVES)
    parser.add_argument("--seeds", nargs="+", type=int, default=[1])
    parser.add_argument("--size", type=int, default=1200, help="About how many speeches an archive has.")
    parser.add_argument("--language", default="en", help="Empty for none.")
    parser.add_argument("--plant", action="store_true")
    parser.add_argument("--keep", type=Path, help="A folder in which the archives and their projects stay.")
    arguments = parser.parse_args()
    for name in arguments.archives:
        for seed in arguments.seeds:
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
                (folder := (arguments.keep or Path(scratch)) / f"{name}{seed}").mkdir(parents=True)
                print(f"{name}, seed {seed}: {measure(name, seed, folder, arguments)}", flush=True)


if __name__ == "__main__":
    main()
