"""The commands that list, label and classify the senses of a word, and write its entry."""

from pathlib import Path

import click

from wordtide.api import Project
from wordtide.cli.base import wordtide
from wordtide.cli.options import PATH, corpus_option, project_argument, scope_options
from wordtide.cli.output import print_notes, print_table, progress_bar
from wordtide.concepts.sense_lines import SenseLines
from wordtide.corpus.partition import NAMED, Where
from wordtide.senses.classification.encoder_choice import encoder_note
from wordtide.senses.classification.encoder_features import DEFAULT_SAMPLE_USES
from wordtide.senses.inventories.label_history import MAKERS
from wordtide.senses.quantification.shares import Shares
from wordtide.uses.contextual.cache import VectorCache
from wordtide.uses.contextual.encoding import encoder_warnings
from wordtide.uses.contextual.installed import find_encoder
from wordtide.wording import plural


@wordtide.command()
@project_argument
@click.argument("word")
@scope_options
@click.option("--dictionary", metavar="N", help="Take the senses and their quotations from this dictionary.")
@click.option("--homograph", metavar="N", type=int, help="Which of several entries for the word to take.")
@click.option("--depth", metavar="N", type=click.IntRange(1), help="Classify by so many levels of senses from now on.")
@click.option("--examples", metavar="TABLE", type=PATH, help="Labels to store: use,sense or document,sense.")
@click.option("--set-by", type=click.Choice(MAKERS, case_sensitive=False), default="script", help="Who labelled.")
@click.option("--preview", is_flag=True, help="List what the examples would change, and store nothing.")
@click.option("--replace", is_flag=True, help="Let the examples overwrite newer labels, and those of single uses.")
@click.option("--shares", is_flag=True, help="List the senses' shares by period, instead of the uses.")
@click.option("--by-year", is_flag=True, help="List their shares year by year, as they are plotted.")
@click.option("--tree", is_flag=True, help="List their shares along the tree, with those of whole branches.")
@click.option("--quotations", is_flag=True, help="List the dictionary's quotations, and where they were located.")
@click.option("--gaps", is_flag=True, help="List the uses that fit no sense, and the senses that have no known use.")
@click.option("--encoder", metavar="NAME", help="Classify with this pretrained encoder from now on; “none” stops.")
@click.option("--alone", is_flag=True, help="Use the encoder without the corpus's own vectors.")
@click.option("--uses", metavar="N", type=int, help=f"How many the encoder reads. Default: {DEFAULT_SAMPLE_USES}.")
@click.option("--compare", is_flag=True, help="Only list how well each encoder classifies the labelled uses.")
def senses(
    project: Path,
    word: str,
    corpus: str | None,
    dictionary: str | None,
    homograph: int | None,
    depth: int | None,
    examples: Path | None,
    set_by: str,
    preview: bool,
    replace: bool,
    shares: bool,
    by_year: bool,
    tree: bool,
    quotations: bool,
    gaps: bool,
    encoder: str | None,
    alone: bool,
    uses: int | None,
    compare: bool,
    by: str | None,
    periods: str | None,
    where: Where,
) -> None:
    """List every use of a word or phrase with its sense, or the senses' shares over time."""
    if sum((by_year, tree, quotations, gaps, compare)) > 1 or (shares and (quotations or gaps)):
        raise click.UsageError("Give only one of --shares, --by-year, --tree, --quotations, --gaps and --compare.")
    shares = shares or by_year or tree
    if homograph is not None and dictionary is None:
        raise click.UsageError("--homograph needs --dictionary.")
    if preview and (dictionary is not None or depth is not None):
        raise click.UsageError("--preview stores nothing, so it cannot go with --dictionary or --depth.")
    if (by or periods) and not shares:
        raise click.UsageError("--by and --periods divide the shares, so they need --shares.")
    if (alone or uses is not None) and encoder is None:
        raise click.UsageError("--alone and --uses need --encoder.")
    if (preview or replace) and not examples:
        raise click.UsageError("--preview and --replace need --examples.")
    if compare and shares:
        raise click.UsageError("Give either --compare or --shares.")
    checkpoint = None if encoder is None or encoder.lower() == "none" else find_encoder(encoder)
    opened = Project(project)
    definitions = opened.corpus(corpus).definitions
    word_senses = definitions.senses(word)
    partition = definitions.partition(periods or NAMED, by, where)  # first, so that a bad option stores nothing
    if dictionary is not None:
        print_notes(word_senses.take_from(opened.dictionary(dictionary), homograph=homograph))
    if depth is not None:
        word_senses.set_depth(depth)
    if examples:
        plan = word_senses.plan_import(examples, made_by=set_by)
        if preview:
            print_notes(*plan.summary(replace))
            print_table(word_senses.changes_table(plan))
            return
        print_notes(*word_senses.apply_import(plan, replace))
    if checkpoint:
        with progress_bar() as progress:
            word_senses.encode(checkpoint, uses=uses, progress=progress)
        cache = VectorCache(word_senses.encodings.folder, checkpoint.fingerprint)
        print_notes(*encoder_warnings(word_senses.corpus, cache))
    if compare:
        comparison = word_senses.encoder_comparison()
        print_notes(comparison.verdict())
        print_table(comparison.table())
        return
    if encoder is not None:
        word_senses.sort_by(checkpoint.fingerprint if checkpoint else None, alone=alone)
    predictions = word_senses.predictions()
    if predictions.inventory.encoder:
        print_notes(encoder_note(word_senses.encodings, predictions))
    if word_senses.are_suggested:
        print_notes("These are groups that the program suggests, and may be topics. Give senses with --examples.")
    if predictions.labels_elsewhere:
        passages = plural(len(predictions.labels_elsewhere), "labelled passage")
        print_notes(f"Kept, but not uses of “{word_senses.word}” as the corpus is now: {passages}.")
    if shares:
        estimates = Shares(predictions, partition)
        print_notes(*partition.notes, estimates.verdict(), estimates.methods(word_senses.word))
        if by_year:
            print_table(SenseLines(estimates).table())
        else:
            print_table(estimates.tree_table() if tree else estimates.table())
    elif quotations:
        print_table(word_senses.quotations())
    elif gaps:
        print_table(word_senses.gaps())
    else:
        print_table(word_senses.uses(where=where))


@wordtide.command()
@project_argument
@click.argument("word")
@click.argument("file", type=PATH)
@corpus_option
@click.option("--abbreviations", metavar="COLUMN", help="Cite by this column's abbreviations, as in “Hdt. 1.12”.")
@click.option(
    "--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), help="Default: that of your region."
)
def entry(
    project: Path, word: str, file: Path, corpus: str | None, abbreviations: str | None, paper: str | None
) -> None:
    """Write a word's entry, with its dated senses and their quotations: .docx, .html, or .xml for TEI Lex-0."""
    notes = Project(project).export_entry(word, file, corpus=corpus, abbreviations=abbreviations, paper=paper)
    print_notes(*notes, f"Saved {file}.")
