"""Telling a Latin word's regular inflections from its derivatives, for forms that the lemmatiser does not know."""

import re

_CITATION_ENDING = re.compile(r"(?:[ei]?or?|us|um|is|[ae]s?|ae|i)$")
_CASE = r"(?:a[ems]?|e[ms]?|i[as]?|os?|u[ims]?|[ao]rum|[iu]um|ibus)"
_NOMINAL = rf"(?:i?on|in|or|at|er|ior|iss[iu]m)?{_CASE}|ior|ius"
_PERSON = r"(?:[mstro]|te|to|nt|mus|tis|mur|mini|n?tur|ris)"
_VERBAL = rf"[aeiu]{{0,2}}(?:(?:u?(?:[ei]?r|i?ss)|u|b)?[aeiu]{{0,2}}{_PERSON}?|(?:nd|nt|t){_CASE}|ns)"
_ENCLITIC = r"(?:que|ne|ue|st)?"


def is_inflection(form: str, headword: str) -> bool:
    """Whether a form is a headword's stem with an ending of case or person. Both are in rough spelling."""
    endings = f"{_NOMINAL}|{_VERBAL}" if headword.endswith(("o", "or")) else _NOMINAL
    stems = f"{re.escape(_CITATION_ENDING.sub('', headword))}|{re.escape(headword)}"
    return re.fullmatch(f"(?:{stems})(?:{endings}){_ENCLITIC}", form) is not None
