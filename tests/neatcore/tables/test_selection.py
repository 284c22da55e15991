import pytest

from neatcore.tables import TableError, TableOptions, select


def selected(columns, **options):
    rows = zip(*columns.values(), strict=True)
    text = "\n".join(",".join(map(str, row)) for row in [columns, *rows])
    return select(text.encode(), TableOptions(**options))


SIZES = [n * 7 % 11 + n / 100 for n in range(30)]
KINDS = ["a", "b", "b"] * 10


def test_identifiers_dates_and_constants_are_left_out_visibly():
    selection = selected(
        {
            "counter": range(30),
            "Patient ID": range(1000, 4000, 100),
            "name": [f"person {n}x" for n in range(30)],
            "seen": [f"2024-01-{n + 1:02}" for n in range(30)],
            "site": ["north"] * 30,
            "acid": SIZES,
            "kind": KINDS,
        }
    )
    assert [column.name for column in selection.inputs] == ["acid"]
    assert "Left out: “counter”, “Patient ID” (looks like an identifier)." in selection.notes
    assert selection.left_out["seen"] == "holds dates"


def test_giving_a_column_a_type_brings_it_back():
    selection = selected({"dose": range(30), "size": SIZES, "kind": KINDS}, numbers="DOSE")
    assert [column.name for column in selection.inputs] == ["dose", "size"]


def test_the_default_target_is_named_so_or_else_the_last_usable_column():
    assert selected({"Class": KINDS, "size": SIZES}).target.name == "Class"
    selection = selected({"size": SIZES, "kind": KINDS, "id": range(30)})
    assert selection.notes[0].startswith("Predicting “kind”, one of 2 classes.")


def test_a_few_whole_numbers_are_classes_unless_the_user_says_otherwise():
    columns = {"size": SIZES, "grade": ["10", "2.0", "2"] * 10}
    assert selected(columns).target.labels == ["2", "10"]
    assert not selected(columns, numbers=["grade"]).classifies
    assert not selected(columns, target="size").classifies


def test_levels_that_are_partly_numbers_become_categories_with_a_note():
    (doors,) = selected({"doors": ["2", "4", "5more"] * 10, "kind": KINDS}).inputs
    assert doors.labels == ["2", "4", "5more"]
    assert "“5more” is not a number" in doors.note


def test_stray_words_among_numbers_need_a_decision():
    columns = {"size": ["<0.1", *SIZES[1:]], "kind": KINDS}
    assert "“<0.1” on line 2" in selected(columns).problems[0]
    (size,) = selected(columns, numbers=["size"]).inputs
    assert size.present.tolist() == [False] + [True] * 29


def test_rows_without_a_target_are_counted():
    selection = selected({"size": SIZES, "kind": ["?", *KINDS[1:]]})
    assert selection.rows.tolist() == list(range(1, 30))
    assert "Rows without a target (1) are left out." in selection.notes


def test_a_misspelt_column_gets_the_nearest_name():
    with pytest.raises(TableError, match=r"no column “knid”\. Did you mean “kind”"):
        selected({"size": SIZES, "kind": KINDS}, target="knid")


@pytest.mark.parametrize(
    "cells",
    [[*SIZES, *["<0.05"] * 60], ["x", "x", *[1, 2, 3, 4] * 22]],
    ids=["mostly below a detection limit", "few levels"],
)
def test_numbers_never_silently_become_categories(cells):
    assert "is not a number" in selected({"dose": cells, "kind": KINDS * 3}).problems[0]


def test_a_count_is_an_input_when_there_is_no_other():
    assert [column.name for column in selected({"day": range(30), "size": SIZES}).inputs] == ["day"]
