"""The table that a new lab starts with."""

from webapp.accounts.models import User, Visibility
from webapp.datasets.models import Dataset
from webapp.datasets.services import upload
from webapp.experiments.models import Experiment


def add_sample(owner: User) -> None:
    """Forina's chemical analyses of Italian wines, as scikit-learn ships them."""
    if Dataset.objects.exists() or Experiment.objects.exists():
        return
    from sklearn.datasets import load_wine

    wine = load_wine()
    names = [name.replace("_", " ") for name in wine.feature_names]
    lines = [",".join(["sample id", *names, "cultivar"])]
    for number, (values, kind) in enumerate(zip(wine.data, wine.target, strict=True), start=1):
        lines.append(",".join([str(number), *(f"{value:g}" for value in values), "ABC"[kind]]))
    content = "\n".join([*lines, ""]).encode()
    name = "Sample: three kinds of wine"
    upload(owner, "wine.csv", content, name, Visibility.LAB, {"target": "cultivar"})
