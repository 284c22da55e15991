import json

import numpy as np
import pytest

from webapp.charts.feed import to_json
from webapp.charts.figures import band, figure, line, thin


@pytest.mark.parametrize("length", [101, 102, 997, 100_000])
def test_thinning_keeps_the_ends_and_extremes_of_every_curve(length):
    curves = np.random.default_rng(length).normal(size=(2, length))
    curves[0, 5] = np.nan

    kept = thin(*curves, most=100)

    assert len(kept) <= 100
    assert list(kept) == sorted(set(kept))
    assert {0, length - 1, *np.nanargmax(curves, 1), *np.nanargmin(curves, 1)} <= set(kept)
    assert kept[-1] == length - 1


def test_a_short_curve_is_kept_whole():
    assert list(thin([3, 1, 2])) == [0, 1, 2]


def test_names_and_titles_stay_text():
    name = "<b>%{x}</b>"
    drawn = figure([line([0], [0], name, "red"), *band([0], [0], [1], name, "red")], x=name)

    texts = [trace["name"] for trace in drawn["data"]] + [drawn["layout"]["xaxis"]["title"]["text"]]

    assert all(text.startswith("&lt;b&gt;&#37;{x}&lt;/b&gt;") for text in texts)


def test_json_is_strict():
    text = to_json({"y": np.array([1.0, np.nan, np.inf]), "n": np.int64(2), "x": np.float64("nan")})

    assert json.loads(text) == {"y": [1.0, None, None], "n": 2, "x": None}
