import csv
import io

import numpy as np
import pytest

from neatcore.reporting.spreadsheet import csv_chunks, records_csv


def read(chunks):
    return list(csv.reader(io.StringIO("".join(chunks), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-2+3", "@SUM(A1)", "\t=1", "\r=1", " =1"])
def test_text_that_looks_like_a_formula_stays_text(text):
    assert read(csv_chunks([[text]])) == [[f"'{text}"]]
    assert read(records_csv([text], np.zeros(1, [("n", int)]))) == [[f"'{text}", "0"]]


def test_other_values_come_back_as_they_were():
    row = [-1.5, 0.1 + 0.2, None, True, 'θ, "a"\nb']
    assert read(csv_chunks([row])) == [["-1.5", "0.30000000000000004", "", "true", row[-1]]]


def test_records_are_written_in_pieces_with_empty_cells_for_what_is_not_finite():
    records = np.zeros(5000, [("n", int), ("x", float)])
    records["n"], records["x"][:3] = range(5000), [np.nan, np.inf, -1 / 3]
    pieces = list(records_csv(["nan"], records))
    rows = read(pieces)
    assert len(pieces) > 1
    assert rows[:3] == [["nan", "0", ""], ["nan", "1", ""], ["nan", "2", repr(-1 / 3)]]
    assert [int(row[1]) for row in rows] == list(range(5000))
