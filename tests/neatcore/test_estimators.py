import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from neatcore import NEATClassifier, NEATRegressor


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("kind", [NEATClassifier, NEATRegressor])
def test_scikit_learns_own_checks_pass(kind):
    check_estimator(kind(max_evaluations=150))


def test_a_classifier_works_in_a_pipeline():
    pipeline = make_pipeline(PCA(2), NEATClassifier(max_evaluations=600, random_state=0))
    assert cross_val_score(pipeline, *load_iris(return_X_y=True), cv=3).mean() > 0.85


def test_the_champion_answers_as_the_estimator_does_with_names_and_gaps():
    table, labels = load_iris(return_X_y=True, as_frame=True)
    table.iloc[::7, 2] = np.nan
    model = NEATClassifier(max_evaluations=600, random_state=0).fit(table, labels)
    assert [model.champion_.predict(row) for row in table.to_numpy()] == [*model.predict(table)]
    assert model.champion_.inputs_used == list(table.columns[model.support_])
