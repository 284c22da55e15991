import pytest

from webapp.ui.templatetags.ui import duration, number, percent, roughly


@pytest.mark.parametrize(
    ("show", "value", "text"),
    [
        (number, 100_000, "100,000"),
        (number, 0.123456, "0.1235"),
        (number, 0, "0"),
        (number, float("nan"), "–"),
        (number, None, "–"),
        (percent, 0.5, "50%"),
        (duration, 0.042, "42 ms"),
        (duration, 59.7, "1 min 0 s"),
        (duration, 7260, "2 h 1 min"),
        (duration, float("inf"), "–"),
        (roughly, 0.01, "1 s"),
        (roughly, 2973, "50 min"),
    ],
)
def test_figures_read_as_people_write_them(show, value, text):
    assert show(value) == text
