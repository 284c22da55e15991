import io
import tracemalloc
import zipfile

import numpy as np
import openpyxl
import pytest

from neatcore.tables import TableError, TableOptions, limits, select

HEADER = ["island", "bill", "mass", "species"]
ROWS = [
    ["Île Biscoe", 39.1, 3750, "Adélie"],
    ["Dream", -40.25, 3800, "Adélie"],
    ["Dream", None, 13250, "Gentoo"],
    ["Île Biscoe", 1036.7, 950, "Gentoo"],
    ["Dream", 39.3, 3625, "Adélie"],
    ["Dream", 38.9, 4675, "Gentoo"],
]


def written(separator=",", number=str):
    def cell(value):
        return value if isinstance(value, str) else "" if value is None else number(value)

    return "".join(separator.join(map(cell, row)) + "\n" for row in [HEADER, *ROWS])


def german(value):
    return f"{value:,}".translate(str.maketrans(",.", ".,"))


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def read(content, **options):
    content = content.encode() if isinstance(content, str) else content
    selection = select(content, TableOptions(**options))
    selection.check()
    return selection


CLEAN = written()
AS_PEOPLE_SAVE_IT = {
    "clean": CLEAN,
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "unicode text": written("\t").encode("utf-16"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "decomposed accent": CLEAN.replace("é", "e\u0301", 1),
    "decimal commas and thousands points": written(";", german),
    "thousands commas": written(",", lambda value: f'"{value:,}"'),
    "thousands spaces": written(";", lambda value: german(value).replace(".", "\u00a0")),
    "accountant's minus": CLEAN.replace("-40.25", "(40.25)"),
    "trailing minus": CLEAN.replace("-40.25", "40.25-"),
    "typographic minus": CLEAN.replace("-40.25", "−40.25"),
    "a unit on every number": written(",", lambda value: f"{value} mm"),
    "title": "Penguins, 2024\nExported by,someone\n\n" + CLEAN,
    "comments": "# made by, from, on, at\n# version 2\n" + CLEAN,
    "padded title": "Penguins;;;\n;;;\n" + written(";"),
    "separator line": "sep=;\n" + written(";"),
    "group names": "place,size,size,kind\n" + CLEAN,
    "units row": CLEAN.replace("species\n", "species\n,mm,g,\n"),
    "empty rows": CLEAN.replace("Gentoo\n", "Gentoo\n\n,,,\n"),
    "totals and a footnote": CLEAN + "Total,1113.75,30050,\nSource: field notes\n",
    "stray spaces": CLEAN.replace(",", " , "),
    "spaces after quotes": written(" , ", lambda value: f'"{value}"'),
    "numbers kept as text": CLEAN.replace("3750", "'3750").replace("3800", '="3800"'),
    "joined files": CLEAN.replace("Gentoo\n", "Gentoo\n" + ",".join(HEADER) + "\n", 1),
    "a comment among the rows": CLEAN.replace("Gentoo\n", "Gentoo\n# second day\n", 1),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "letter case": CLEAN.replace("3800,Adélie", "3800,ADÉLIE").replace("mass", "MASS"),
    "question mark": CLEAN.replace(",,", ",?,"),
    "n/a": CLEAN.replace(",,", ",N/a,"),
    "dash": CLEAN.replace(",,", ",-,"),
    "workbook": workbook(notes=[["Read me"]], data=[["Penguins"], [], HEADER, *ROWS]),
}


@pytest.mark.parametrize("form", AS_PEOPLE_SAVE_IT)
def test_a_file_as_people_save_it_gives_the_clean_table(form):
    selection = read(AS_PEOPLE_SAVE_IT[form])
    island, bill, mass = selection.inputs
    assert [name.lower() for name in selection.columns] == HEADER
    assert [island.labels[code] for code in island.values] == [row[0] for row in ROWS]
    np.testing.assert_array_equal(bill.values, np.array([row[1] for row in ROWS], float))
    assert mass.values.tolist() == [row[2] for row in ROWS]
    assert selection.target.labels == ["Adélie", "Gentoo"]
    assert selection.target.values.tolist() == [0, 0, 1, 1, 0, 1]


def test_skipped_lines_are_reported():
    notes = " ".join(read("Penguins\n" + CLEAN + "Total,1,2,\n").notes)
    assert "starts on line 2" in notes
    assert "Line 9, “Total 1 2”" in notes


def test_a_repeated_header_is_no_class_in_a_table_of_words():
    selection = read(("cap,smell,kind\n" + "flat,none,edible\nbell,foul,poison\n" * 5) * 2)
    assert (selection.target.name, selection.target.labels) == ("kind", ["edible", "poison"])
    assert "repeats of the header (1, from line 12)" in " ".join(selection.notes)


def test_the_row_numbers_that_r_writes_are_left_out():
    rows = "".join(f'"{n}" {n * 7 % 5}.5 "{"ab"[n % 2]}"\n' for n in range(1, 13))
    selection = read('"mass" "kind"\n' + rows)
    assert (list(selection.left_out), selection.inputs[0].name) == (["row names"], "mass")


def test_a_value_that_dwarfs_its_column_is_pointed_out():
    content = "depth,kind\n" + "".join(f"{n}.5,{'ab'[n % 2]}\n" for n in range(40))
    assert not read(content).inputs[0].note
    assert "-9999 on line 42 dwarfs" in " ".join(read(content + "-9999,a\n").notes)


def test_lakhs_are_numbers():
    (price,) = read("price,kind\n" + '"1,23,456",a\n"12,00,000.5",b\n' * 3).inputs
    assert price.values[:2].tolist() == [123_456, 1_200_000.5]


def test_a_category_called_average_is_no_totals_row():
    assert len(read("grade,x,y\n" + "good,1.5,a\naverage,2.5,b\n" * 30).rows) == 60


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("a,b,c\n", "no rows"),
        (CLEAN.replace("39.3", "about 39"), "“about 39” on line 6 is not a number"),
        (CLEAN.replace("39.3", '"39,3"'), "“39,3” on line 6 has another decimal mark"),
        (CLEAN.replace("39.3", "39,3"), "Line 6 has 5 cells"),
        (CLEAN.replace("Dream", '"Dream', 1), "Line 3 has a stray quotation mark"),
        (CLEAN.replace("Gentoo", "Adélie"), "nothing to learn|No column|single"),
        ('{"a": [1, 2]}', "JSON"),
        (bytes(range(256)) * 4, "not a table"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "old or locked Excel"),
        (workbook(data=ROWS)[:300], "not a readable XLSX"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_a_file_that_cannot_be_read_names_the_cause(content, cause):
    with pytest.raises(TableError, match=cause):
        read(content, target="species" if "species" in str(content) else "")


def test_an_ambiguous_mark_is_asked_about_and_not_guessed():
    content = "mass;kind\n" + "3.750;a\n4.100;b\n" * 3
    with pytest.raises(TableError, match=r"“3\.750” on line 2.*“decimal”"):
        read(content)
    assert read(content, decimal="comma").inputs[0].values[0] == 3750
    assert read(content, decimal="point").inputs[0].values[0] == 3.75


def test_a_workbooks_own_numbers_are_never_ambiguous():
    content = workbook(data=[["x", "kind"], *[[3.125, "a"], [4.375, "b"]] * 3])
    assert read(content, decimal="comma").inputs[0].values[0] == 3.125


def test_another_encoding_can_be_named():
    content = CLEAN.replace("Î", "I").replace("Adélie", "Адели").encode("cp1251")
    assert "windows-1252" in read(content).notes[0]
    assert "Адели" in read(content, encoding="cp1251").target.labels


@pytest.mark.parametrize(
    ("content", "first_name", "rows"),
    [
        (CLEAN.partition("\n")[2], "column 1", 6),
        ("1.5,2,0\n2.5,3,1\n" * 3, "column 1", 6),
        ("low,big,no\nhigh,small,yes\n" * 3, "column 1", 6),
        ("1.5 2 0\n2.5  3 1\n" * 3, "column 1", 6),
        ("price,size,buy\n" + "low,big,no\nhigh,small,yes\n" * 3, "price", 6),
        ("2019,2020,kind\n" + "1.5,2,a\n2.5,3,b\n" * 3, "2019", 6),
        ("0,1,2\n" + "1.5,2,0\n2.5,3,1\n" * 3, "0", 6),
    ],
)
def test_a_header_is_told_from_a_first_row_of_data(content, first_name, rows):
    table = read(content).table
    assert (table.names[0], len(table)) == (first_name, rows)


def test_the_user_overrules_the_header():
    assert read("7,8,9\n" + "1.5,2,0\n2.5,3,1\n" * 3, header="yes").table.names == ["7", "8", "9"]


@pytest.mark.parametrize(
    ("content", "limit"),
    [
        (b"1,2\n" * (limits.MAX_ROWS + 5), "rows"),
        (b"1," * limits.MAX_COLUMNS + b"1\n", "columns"),
    ],
    ids=["rows", "columns"],
)
def test_a_table_beyond_a_limit_is_refused(content, limit):
    with pytest.raises(TableError, match=f"more than .* {limit}"):
        read(content)


def test_a_workbook_with_one_far_off_cell_is_refused_before_it_is_loaded():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["ALL1000000"] = 1
    book.save(file)
    with pytest.raises(TableError, match="cells"):
        read(file.getvalue())


def raw_workbook(rows, strings=""):
    """With its one sheet's rows and its shared strings given as XML."""
    parts = {
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
        "xl/sharedStrings.xml": f"<sst>{strings}</sst>",
        "xl/media/image1.png": "\x89PNG",
    }
    plain, file = zipfile.ZipFile(io.BytesIO(workbook())), io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in ({name: plain.read(name) for name in plain.namelist()} | parts).items():
            archive.writestr(name, part)
    return file.getvalue()


@pytest.mark.parametrize(
    "rows",
    [
        '<row><c r="A1"><v>1</v></c></row><row><c r="CU1000000"><v>1</v></c></row>',
        f'<row>{"<c><v>1</v></c>" * 99}</row><row r="1000000"><c><v>1</v></c></row>',
    ],
    ids=["with addresses", "without"],
)
def test_a_huge_sheet_that_is_nearly_empty_is_refused_before_it_is_loaded(rows):
    with pytest.raises(TableError, match="reaches row 1,000,000 and column 99"):
        read(raw_workbook(rows))


def test_far_off_cells_that_hold_only_a_colour_are_ignored():
    rows = "".join(f"<row><c><v>{n}.5</v></c><c><v>{n % 2}</v></c></row>" for n in range(6))
    coloured = '<row r="1000000"><c r="CU1000000" s="0"/></row>'
    assert len(read(raw_workbook(rows + coloured)).table) == 6


def test_a_long_text_counts_once_for_each_cell_that_shares_it():
    rows = '<row><c t="s"><v>1</v></c></row>' * 40_000
    with pytest.raises(TableError, match="unpacks to 1,201 MB"):
        read(raw_workbook(rows, f"<si><t>a</t></si><si><t>{'b' * 30_000}</t></si>"))


def test_the_target_is_not_a_last_column_of_occasional_remarks():
    content = "x,sick,notes\n" + "1.5,yes,\n2.5,no,\n3.5,no,\n4.5,yes,limps\n5.5,no,fled\n" * 3
    assert read(content).target.name == "sick"


def test_a_workbook_that_expands_hugely_is_refused(monkeypatch):
    monkeypatch.setattr("neatcore.tables.workbook_size.MAX_UNPACKED_BYTES", 10**6)
    file = io.BytesIO(workbook(data=ROWS))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet9.xml", " " * 2 * 10**6)
    with pytest.raises(TableError, match="unpacks to 2 MB"):
        read(file.getvalue())


def test_one_long_cell_does_not_multiply_the_memory():
    content = ("x,remark,kind\n1.5," + "a" * 100_000 + ",a\n" + "2.5,b,b\n" * 5000).encode()
    tracemalloc.start()
    read(content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100 * len(content)
