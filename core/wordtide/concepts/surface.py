"""All that the window may use of this package. It is no part of the public API."""

from wordtide.concepts.axes import Axis, axis, similarity
from wordtide.concepts.collocates import SIDES, USUAL_WINDOW, WIDEST_WINDOW, Collocates, collocates
from wordtide.concepts.contrasts import NO_PERIODS, Contrast, contrast
from wordtide.concepts.curves import Curves
from wordtide.concepts.differences import FINEST, MET, PARTED, THROUGHOUT, Differences, differences
from wordtide.concepts.frequency import frequency
from wordtide.concepts.keywords import keywords
from wordtide.concepts.phrases import suggested_phrases
from wordtide.concepts.sense_lines import SenseChange, SenseLines, has_lines
from wordtide.concepts.word_sets import suggest, turnover
