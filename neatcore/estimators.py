"""NEAT as scikit-learn estimators. They prepare and learn a table just as the table task does."""

from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from neatcore.evolving import plan_for
from neatcore.methods import DEFAULT_METHOD
from neatcore.run import Run
from neatcore.spec import MAX_SEED
from neatcore.tables.columns import Column
from neatcore.tables.options import TableOptions
from neatcore.tables.preparation import encode
from neatcore.tasks import Context
from neatcore.tasks.table import ColumnsTask

_NUMBERS: dict[str, Any] = {"dtype": np.float64, "ensure_all_finite": "allow-nan"}
_VALIDATION_SHARE = TableOptions().validation_share


class _NEATEstimator(BaseEstimator):
    def __init__(
        self,
        *,
        method: str = DEFAULT_METHOD,
        max_evaluations: int | None = None,
        validation_share: float = _VALIDATION_SHARE,
        settings: dict[str, Any] | None = None,
        n_jobs: int | None = None,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.method = method
        self.max_evaluations = max_evaluations
        self.validation_share = validation_share
        self.settings = settings
        self.n_jobs = n_jobs
        self.random_state = random_state

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _evolve(self, table: np.ndarray, target: Column) -> Self:
        values = dict(self.settings or {})
        if self.max_evaluations is not None:
            values["max_evaluations"] = self.max_evaluations
        share = TableOptions(validation_share=self.validation_share).validation_share
        seed = int(check_random_state(self.random_state).randint(MAX_SEED))
        plan = plan_for(ColumnsTask, "table", self.method, seed, values)
        context = Context(plan.task, seed, threads=effective_n_jobs(self.n_jobs))
        task, inputs = ColumnsTask(ColumnsTask.Options(), context), self._columns(table)
        task.set_columns(inputs, target, np.arange(len(table)), np.arange(0), share)
        run = Run(plan, task=task)
        run.advance()
        self.champion_, self.result_ = run.champion, run.result()
        self.support_ = np.isin([column.name for column in inputs], self.champion_.inputs_used)
        return self

    def _columns(self, table: np.ndarray) -> list[Column]:
        names = getattr(self, "feature_names_in_", [f"x{n}" for n in range(table.shape[1])])
        return [Column(name, "number", "", v) for name, v in zip(names, table.T, strict=True)]

    def _outputs(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        table = validate_data(self, X, reset=False, **_NUMBERS)
        sensors = encode(self.champion_.interface, self._columns(table), np.arange(len(table)))
        return self.champion_.network().activate_rows(sensors)


class NEATClassifier(ClassifierMixin, _NEATEstimator):
    """Evolves a network that tells classes apart. Inputs need no scaling and may hold NaN.

    `settings` changes any of the method's `Settings`. `validation_share` of the rows pick the
    champion. After `fit`, `champion_` is the network, `result_` the run's figures, and
    `support_` says which columns the champion uses.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        table, labels = validate_data(self, X, y, **_NUMBERS)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("There is only one class in y, so there is nothing to learn.")
        return self._evolve(table, Column("y", "category", "", codes, [*map(str, self.classes_)]))

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        outputs = self._outputs(X)
        if outputs.shape[1] == 1:
            outputs = np.c_[np.zeros(len(outputs)), outputs]
        return softmax(outputs, axis=1)

    def predict(self, X: ArrayLike) -> np.ndarray:
        outputs = self._outputs(X)
        chosen = outputs.argmax(axis=1) if outputs.shape[1] > 1 else outputs[:, 0] >= 0
        return self.classes_[chosen.astype(int)]


class NEATRegressor(RegressorMixin, _NEATEstimator):
    """Evolves a network that predicts a number. Parameters are those of `NEATClassifier`."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        table, values = validate_data(self, X, y, y_numeric=True, **_NUMBERS)
        return self._evolve(table, Column("y", "number", "", values.astype(np.float64)))

    def predict(self, X: ArrayLike) -> np.ndarray:
        outputs = self._outputs(X).tolist()
        return np.array([self.champion_.interface.decode(row) for row in outputs])
