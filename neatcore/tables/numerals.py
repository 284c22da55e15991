"""Numbers as people write them.

Every function takes a whole column as one string with a cell on each line, so that the work
happens inside `re` and `str` and not in a Python loop over cells.
"""

import re

import numpy as np
from numpy.typing import NDArray

OTHER_MARK = {".": ",", ",": "."}
# Words that are a fair category but, among numbers, can only mean that there is none.
NO_NUMBER = r"-{1,3}|[.–—]|none|missing|unknown|n\.?[ad]\.?|[+-]?inf(?:inity)?"


def _grammar(mark: str) -> str:
    grouping = rf"[{OTHER_MARK[mark]} '’]"
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if mark == "." else ""  # 1,23,456, as in India
    whole = rf"\d++|[1-9]\d{{0,2}}(?:{grouping}\d{{3}})+{lakhs}"
    return rf"[+-]?(?:(?:{whole})(?:[{mark}]\d*+)?|[{mark}]\d++)(?:[eE][+-]?\d++)?"


_NOT_A_NUMBER = {mark: re.compile(rf"^(?!(?:{_grammar(mark)})$).+", re.M) for mark in OTHER_MARK}
_NUMBER = re.compile("|".join(map(_grammar, OTHER_MARK)))
_NO_NUMBER = re.compile(rf"^(?:{NO_NUMBER})$", re.M | re.I)
_UNIT = re.compile(r"^[-+.,\d]+( ?[^\W\d]{1,4}| ?°[CF]?)$", re.M)
_AS_TEXT = re.compile(r"""^(?:'|=")([-+.,\d]+)['"]?$""", re.M)  # a spreadsheet's '12 or ="12"
_SYMBOLS = str.maketrans("−．，\u00a0\u202f\u2009", "-.,   ", "$€£¥")


def tidy(text: str) -> str:
    """Rewrite accountants' negatives, percentages, currency signs and a unit that all share."""
    if _is_plain(text):
        return text
    text = _NO_NUMBER.sub("", text.translate(_SYMBOLS))
    text = re.sub(r"(?m)^ +| +$", "", text)
    text = _AS_TEXT.sub(r"\1", text)
    text = re.sub(r"(?m)^\((\d[\d., ]*)\)$|^(\d[\d., ]*)-$", r"-\1\2", text)
    text = re.sub(r"(?m)(?<=\d) ?%$", "e-2", text)
    units = _UNIT.findall(text)
    if len(set(units)) == 1 and len(units) == len(re.findall(".+", text)):
        text = text.replace(units[0], "")
    return text


def _is_plain(text: str) -> bool:
    """Most columns need no tidying, and this is far quicker to check than any pattern."""
    text += "\n"
    others = text.encode(errors="replace").translate(None, b"0123456789+-.,eE\n")
    return not (others or "-\n" in text or ".\n" in text)


def is_number(cell: str) -> bool:
    """Whether one cell is a number under either decimal mark."""
    return bool(_NUMBER.fullmatch(cell) or _NUMBER.fullmatch(tidy(cell)))


def marks(text: str) -> set[str]:
    """The decimal marks under which every cell of a tidied column is a number."""
    return {mark for mark, pattern in _NOT_A_NUMBER.items() if not pattern.search(text)}


def unreadable(text: str, mark: str) -> list[str]:
    return _NOT_A_NUMBER[mark].findall(text)


def blank_unreadable(text: str, mark: str) -> str:
    return _NOT_A_NUMBER[mark].sub("", text)


def parse(text: str, mark: str) -> NDArray[np.float64]:
    """The values of a tidied column that holds only numbers and blanks; NaN for a blank."""
    for grouping in OTHER_MARK[mark] + " '’":
        text = text.replace(grouping, "")
    cells = text.replace(",", ".").split("\n")
    values = np.array([cell or "nan" for cell in cells], dtype=np.float64)
    values[np.isinf(values)] = np.nan
    return values
