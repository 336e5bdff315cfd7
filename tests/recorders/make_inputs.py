"""Write the small seeded inputs of tests/cases/generated, each aimed at a place where the tools differ."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd

FOLDER = Path("tests/cases/generated")
BIRDS = ["wren", "crow", "owl", "finch", "heron", "swift", "lark"]
rng = np.random.default_rng(20)


def draw(classes, supports, votes=10_000, skill=1.5):
    """Rows whose probabilities are shares of `votes`, so few votes give many ties, zeros and ones."""
    truth = rng.permutation(np.repeat(np.arange(len(classes)), supports))
    odds = np.exp(rng.normal(size=(len(truth), len(classes))) + skill * np.eye(len(classes))[truth])
    shares = rng.multinomial(votes, odds / odds.sum(axis=1, keepdims=True)) / votes
    labels = np.array(classes)
    table = pd.DataFrame({"truth": labels[truth], "prediction": labels[shares.argmax(axis=1)]})
    return table.join(pd.DataFrame(shares, columns=classes).add_prefix("prob_"))


def relabel(table, old, new, where=True):
    """Predict `new` in place of `old`, leaving the probabilities as they are."""
    return table.assign(prediction=table.prediction.mask((table.prediction == old) & where, new))


def no_true_positives():
    table = draw(BIRDS[:4], [20, 15, 10, 6], skill=1)
    return relabel(table, "finch", "crow", where=table.truth == "finch")


def constant():
    table = draw(BIRDS[:3], [18, 8, 4])
    return table.assign(prediction="wren", prob_wren=0.6, prob_crow=0.25, prob_owl=0.15)


def weighted():
    table = draw(BIRDS[:4], [35, 25, 14, 6], votes=20)
    return table.assign(sample_weight=rng.uniform(0.1, 3, len(table)).round(3))


def counted(table):
    return table.groupby(list(table), sort=False).size().reset_index(name="n")


def folded(classes, supports, folds, votes):
    """Deal each class out over the folds, so a class with fewer rows than folds misses some."""
    table = draw(classes, supports, votes).sort_values("truth", kind="stable")
    return (
        table.assign(fold=np.arange(len(table)) % folds + 1).sort_index().sort_values("fold", kind="stable")
    )


inputs = {
    "two-classes": draw(["spam", "ham"], [22, 38], votes=20, skill=1),
    "three-classes": draw(BIRDS[:3], [50, 40, 30], skill=0.8),
    "seven-classes": draw(BIRDS, [40, 30, 20, 12, 9, 6, 3], votes=1_000_000),
    "integer-gaps": draw([1, 2, 5, 10, 11], [20, 25, 15, 12, 8], votes=100),
    "heavy-ties": draw(BIRDS[:5], [30, 25, 20, 10, 5], votes=4),
    "zeros-and-ones": draw(BIRDS[:3], [20, 15, 10], votes=1),
    "never-predicted": relabel(draw(BIRDS[:4], [20, 15, 10, 5]), "finch", "wren"),
    "only-predicted": draw(BIRDS[:4], [25, 0, 20, 15], skill=1),
    "absent-from-both": relabel(draw(BIRDS[:4], [20, 0, 15, 10]), "crow", "owl"),
    "no-true-positives": no_true_positives(),
    "constant": constant(),
    "perfect": draw([0, 1, 2], [12, 9, 5], skill=6),
    "one-true-class": draw(BIRDS[:3], [0, 24, 0], skill=1),
    "sample-weights": weighted(),
    "counts": counted(draw(BIRDS[:4], [900, 500, 200, 60])[["truth", "prediction"]]),
    "counts-with-probabilities": counted(draw(BIRDS[:3], [200, 120, 50], votes=4)),
    "folds": folded(BIRDS[:3], [60, 45, 30], folds=5, votes=100),
    "folds-rare-class": folded(BIRDS[:4], [45, 30, 15, 3], folds=6, votes=20),
}
FOLDER.mkdir(parents=True, exist_ok=True)
for name, table in inputs.items():
    table.to_csv(FOLDER / f"{name}.csv", index=False)
shutil.copyfile("samples/tickets.csv", FOLDER / "tickets.csv")
