"""What kind of column a piece of text is, and its values."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from neatcore.tables import numerals

Kind = Literal["number", "category", "date", "text", "empty", "unclear"]

FEW_VALUES = 12
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = re.compile(
    rf"(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?([-/.])\d\d?\1(?:\d\d)?\d\d"
    rf"|\d\d?[ -]{_MONTH}[ -]\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}})(?:[ T]\d.*)?|\d\d?:\d\d:\d\d.*",
    re.I,
)
PLAIN_NUMBER = re.compile(r"[+-]?\d{1,15}(\.\d+)?")


@dataclass
class Column:
    name: str
    kind: Kind
    text: str = field(repr=False)
    """A cell on each line."""
    values: np.ndarray = field(repr=False)
    """Numbers with NaN, or indices into `labels` with -1, for what is missing."""
    labels: list[str] = field(default_factory=list)
    note: str = ""
    """What the user should know. For an unclear column, why it cannot be used."""

    @property
    def present(self) -> np.ndarray:
        return ~np.isnan(self.values) if self.kind == "number" else self.values >= 0

    @property
    def distinct(self) -> int:
        return len(np.unique(self.values[self.present]))


def fold(text: str) -> str:
    """What two spellings of one name or label have in common."""
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return f"{float(text):.15g}" if PLAIN_NUMBER.fullmatch(text) else text.removesuffix(".") or text


def as_categories(name: str, text: str) -> Column:
    """Spellings that differ only in case or the like become the commonest of them."""
    cells = text.split("\n")
    counts = Counter(cells)
    counts.pop("", None)
    keys = {spelling: fold(spelling) for spelling, _ in counts.most_common()}
    labels: dict[str, str] = {}
    note = ""
    for spelling, key in keys.items():
        if labels.setdefault(key, spelling) != spelling and not note:
            note = f"“{spelling}” counts as “{labels[key]}”."
    numeric = all(map(PLAIN_NUMBER.fullmatch, labels))
    order = sorted(labels, key=float) if numeric else sorted(labels)
    place = {key: index for index, key in enumerate(order)}
    codes = {"": -1} | {spelling: place[key] for spelling, key in keys.items()}
    values = np.fromiter(map(codes.__getitem__, cells), np.int32, len(cells))
    names = order if numeric else [labels[key] for key in order]
    return Column(name, "category", text, values, names, note)


def _has_stray_words(cells: Counter[str], words: Counter[str]) -> bool:
    """Whether a column is meant as numbers, although its `words` are not numbers."""
    mostly_numbers = words.total() <= cells.total() / 2
    if mostly_numbers and any(map(numerals.marks, words)):
        return True  # both decimal marks occur
    if len(cells) <= min(FEW_VALUES, cells.total() / 2):
        # Levels such as 2, 4 and "5more" all recur; a mistake is rare.
        return mostly_numbers and (min(words.values()) == 1 or words.total() < cells.total() / 20)
    if sum(any(map(str.isalpha, word)) for word in words) > max(len(cells) / 5, 20):
        return False  # codes, of which some happen to have no letter
    # Measurements can be outnumbered by one phrase, such as "<0.05".
    return mostly_numbers or len(words) < len(cells) / 4


class ColumnReader:
    """Reads the columns of one file, whose numbers tell each other's decimal mark."""

    def __init__(
        self, texts: dict[str, str], lines: np.ndarray, chosen: str | None, usual: str | None
    ) -> None:
        """`chosen` is the user's decimal mark and `usual` that of the file's format."""
        self.texts, self.lines = texts, lines
        self.marks = {name: numerals.marks(numerals.tidy(text)) for name, text in texts.items()}
        certain = {mark for marks in self.marks.values() if len(marks) == 1 for mark in marks}
        self.mark = chosen or (certain.pop() if len(certain) == 1 else None)
        self.usual = usual

    def infer(self, name: str) -> Column:
        text = self.texts[name]
        if not text.strip():
            return self._unusable(name, "empty")
        if self.marks[name]:
            return self.numbers(name)
        counts = Counter(text.split("\n"))
        counts.pop("", None)
        if all(map(DATE.fullmatch, counts)):
            return self._unusable(name, "date")
        tidied = numerals.tidy(text)
        mark = self._likeliest_mark(tidied)
        words = Counter(numerals.unreadable(tidied, mark))
        if _has_stray_words(counts, words):
            return self._not_all_numbers(name, tidied, words)
        if len(counts) > max(FEW_VALUES, counts.total() / 2):
            return self._unusable(name, "text")
        column = as_categories(name, text)
        if sum(n for cell, n in counts.items() if cell[0].isdigit()) >= counts.total() / 4:
            column.note = f"Read as categories, because “{next(iter(words))}” is not a number."
        return column

    def numbers(self, name: str, lenient: bool = False) -> Column:
        """With `lenient`, a cell that is not a number counts as missing."""
        tidied, marks, note = numerals.tidy(self.texts[name]), self.marks[name], ""
        if not marks:
            likeliest = self._likeliest_mark(tidied)
            words = Counter(numerals.unreadable(tidied, likeliest))
            if not lenient:
                return self._not_all_numbers(name, tidied, words)
            note = (
                f"Cells that are not numbers ({words.total():,}, such as “{next(iter(words))}”) "
                "count as missing."
            )
            tidied = numerals.blank_unreadable(tidied, likeliest)
            marks = numerals.marks(tidied)
        doubtful = re.search(r".*[.,].*", tidied) if len(marks) > 1 else None
        mark = self.mark if doubtful else min(marks)
        if doubtful and not mark and self.usual and self.usual in doubtful[0]:
            mark = self.usual
        if doubtful and not mark:
            return self._unusable(
                name,
                "unclear",
                f"In “{doubtful[0]}” on line {self._line(tidied, doubtful[0])}, the mark could be "
                "for decimals or for thousands. Set the option “decimal” to point or comma.",
            )
        values = numerals.parse(tidied, mark or ".")
        if doubtful and (mark or ".") not in doubtful[0]:
            note = f"“{doubtful[0]}” is read as {numerals.parse(doubtful[0], mark or '.')[0]:g}."
        if np.isnan(values).all():
            return self._unusable(name, "empty", note)
        return Column(name, "number", self.texts[name], values, note=note)

    def _likeliest_mark(self, tidied: str) -> str:
        return min(
            (self.mark or ".", ".", ","), key=lambda mark: len(numerals.unreadable(tidied, mark))
        )

    def _not_all_numbers(self, name: str, tidied: str, words: Counter[str]) -> Column:
        word = next(iter(words))
        fault = "has another decimal mark" if numerals.marks(word) else "is not a number"
        others = f" (and {words.total() - 1:,} more)" if words.total() > 1 else ""
        note = f"“{word[:60]}” on line {self._line(tidied, word)} {fault}{others}."
        return self._unusable(name, "unclear", note)

    def _line(self, text: str, cell: str) -> int:
        return int(self.lines[text.split("\n").index(cell)])

    def _unusable(self, name: str, kind: Kind, note: str = "") -> Column:
        return Column(name, kind, self.texts[name], np.full(len(self.lines), -1, np.int8), [], note)
