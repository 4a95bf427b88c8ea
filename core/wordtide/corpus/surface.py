"""All that the window may use of this package. It is no part of the public API."""

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.dates.doubts import mended_dates
from wordtide.corpus.dates.parsing import read_date, try_date
from wordtide.corpus.dates.years import YearRange, add_years, from_line, to_line, year_label
from wordtide.corpus.editing import DATE, DocumentEdit
from wordtide.corpus.health.recurring import recurring_lines
from wordtide.corpus.importing.batches import estimate_import_seconds
from wordtide.corpus.importing.plan import ImportPlan, plan_import
from wordtide.corpus.importing.preview import Preview, preview_file, propose_language
from wordtide.corpus.importing.settings import (
    ALLOW_SKIPPING,
    DATE_SETTINGS,
    JOIN_SETTINGS,
    MEND_DATES,
    READING_SETTINGS,
    REPLACE_COLUMNS,
    TABLE_SETTINGS,
    TEXT_COLUMN,
    ImportRequest,
    lasting_settings,
)
from wordtide.corpus.importing.source_file import SourceFile
from wordtide.corpus.importing.survey import Survey, survey_files
from wordtide.corpus.metadata import JoinedTable
from wordtide.corpus.metadata.headings import table_columns
from wordtide.corpus.periods import (
    MAX_PERIODS,
    PERIOD_COLUMNS,
    SPREAD,
    STRADDLING,
    Period,
    Periodisation,
    cut_periods,
    divide,
    thin_periods,
)
from wordtide.corpus.readers.common.beta_code import to_greek
from wordtide.corpus.readers.common.parts_of_speech import PARTS_OF_SPEECH
from wordtide.corpus.report_lines import (
    ABOUT_DATES,
    ABOUT_THE_TABLE,
    DOUBTFUL_DATE,
    FAR_DATE,
    LOOK_ALIKE,
    RECURRING,
    Finding,
    by_harm,
)
from wordtide.corpus.search.concordance import Concordance, uses_of
from wordtide.corpus.search.quotation import Quotation
from wordtide.corpus.sheets import TABLE_ENDINGS
from wordtide.corpus.store.documents import Document, documents_table, metadata_columns, span_of
from wordtide.corpus.variants.listing import BOTH_WORDS, KEPT_APART, MERGED
from wordtide.corpus.word_classes import FUNCTION_WORD, NAME
from wordtide.corpus.word_settings import (
    WORD_SETTINGS,
    WordChoices,
    WordList,
    read_corrections,
    read_phrases,
    read_stop_list,
)
from wordtide.corpus.words.finder import WordFinder
from wordtide.corpus.words.languages import languages
from wordtide.corpus.words.normalise import alphabetical, normalise, search_key
from wordtide.corpus.words.phrases import lexicon_with_phrases
from wordtide.corpus.words.rules import WordRules
