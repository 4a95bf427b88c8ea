"""The first words that the window shows of a ranking, with their typical passages, for someone to read and judge.

python benchmarks/top_words.py PROJECT [--words 30] [--passages 3]
"""

import argparse

from wordtide import Project


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project")
    parser.add_argument("--words", type=int, default=30)
    parser.add_argument("--passages", type=int, default=3)
    arguments = parser.parse_args()
    ranking = Project(arguments.project).ranking()
    for row in [each for each in ranking.table() if not each["kind"]][: arguments.words]:
        print(f"{row['word']} ({row['year']}): {row['what_changed']}")
        passages = list(ranking.passages(row["word"]))
        for side in ("before", "after"):
            for each in [passage for passage in passages if passage["side"] == side][: arguments.passages]:
                print(f"  {each['year']} {each['before'][-45:]}[{each['word']}]{each['after'][:45]}")


if __name__ == "__main__":
    main()
