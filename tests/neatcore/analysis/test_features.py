import numpy as np
import pytest

from neatcore import FeatureMeasures
from neatcore.analysis.features import feature_report, stability


def test_stability_agrees_with_a_calculation_by_hand():
    # The columns' variances are 0, 1/3, 1/3 and 0, and half of all choices are made.
    selected = np.array([[1, 1, 0, 0], [1, 0, 1, 0], [1, 1, 0, 0]], dtype=bool)
    assert stability(selected) == pytest.approx(1 - (1 / 6) / (1 / 4))


def test_stability_runs_from_chance_to_full_agreement():
    assert abs(stability(np.random.default_rng(1).random((200, 50)) < 0.2)) < 0.02
    assert stability(np.array([[True, False]] * 3)) == 1
    assert stability(np.ones((3, 2), dtype=bool)) is None


def test_the_report_ranks_inputs_by_use_and_counts_exact_choices(result):
    def run(used, weight):
        features = [
            FeatureMeasures(
                name=name,
                relevant=name == "signal",
                frequency=1,
                thresholded_frequency=0.5,
                weight_sum=weight * (name in used),
            )
            for name in ("noise", "signal")
        ]
        return result(inputs_used=used, features=features)

    report = feature_report([run(["signal"], 2), run(["noise", "signal"], 4)])
    signal, noise = report.inputs
    assert (signal.name, signal.used.value, noise.used.value) == ("signal", 1, 0.5)
    assert signal.means == {"frequency": 1, "thresholded_frequency": 0.5, "weight_sum": 3}
    assert report.exact.value == 0.5
    assert feature_report([result()]) is None
