"""Learn a table and predict on another file, as `neatlab run` and `neatlab predict` do."""

from pathlib import Path
from tempfile import TemporaryDirectory

from sklearn.datasets import load_iris

import neatcore
from neatcore.tables import predict_table

iris = load_iris()
lines = ["sepal length,sepal width,petal length,petal width,species"]
for sizes, kind in zip(iris.data, iris.target, strict=True):
    lines.append(",".join([*map(str, sizes), iris.target_names[kind]]))

with TemporaryDirectory() as folder:
    path = Path(folder, "iris.csv")
    path.write_text("\n".join(lines))
    evolved = neatcore.evolve(path, target="species", max_evaluations=1000)

print(f"Held-out accuracy: {evolved.result.test_score:.2f}")
new = b"Petal width;Petal length;Sepal width;Sepal length\n0,2;1,4;3,5;5,1\n"
print(predict_table(evolved.champion, new).answers)
