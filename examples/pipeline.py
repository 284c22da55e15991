"""Use NEAT wherever scikit-learn takes a classifier."""

from sklearn.datasets import load_wine
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from neatcore import NEATClassifier

model = make_pipeline(SelectKBest(k=6), NEATClassifier(max_evaluations=1000, random_state=0))
print(f"Accuracy: {cross_val_score(model, *load_wine(return_X_y=True), cv=3).mean():.2f}")
