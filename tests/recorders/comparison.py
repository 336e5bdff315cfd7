"""Record paired comparisons of candidates: the corrected resampled t-test, and McNemar's exact test."""

from itertools import combinations

import numpy as np
import pandas as pd
from common import write_json
from scipy import stats
from sklearn.metrics import accuracy_score, log_loss
from statsmodels.stats.contingency_tables import mcnemar

FOLDS = 10
SPECIES = ["setosa", "versicolor", "virginica"]
METRICS = {
    "accuracy": lambda rows: accuracy_score(rows.obs, rows.pred),
    "log_loss": lambda rows: log_loss(rows.obs, rows[SPECIES], labels=SPECIES),
}


def corrected(table, first, second, metric):
    """First minus second, with Nadeau and Bengio's variance."""
    scores = [table[table.k == k].groupby("Resample").apply(METRICS[metric]) for k in (first, second)]
    differences = scores[0] - scores[1]
    m, mean = len(differences), differences.mean()
    std_err = np.sqrt((1 / m + 1 / (FOLDS - 1)) * differences.var(ddof=1))
    lower, upper = stats.t.interval(0.95, m - 1, loc=mean, scale=std_err)
    return {
        "first": first,
        "second": second,
        "metric": metric,
        "difference": mean,
        "std_err": std_err,
        "lower": lower,
        "upper": upper,
        "p_value": 2 * stats.t.sf(abs(mean) / std_err, m - 1),
    }


def exact(table, first, second):
    """`only_first` counts the rows that only the first model gets right."""
    a, b = table[first] == table.label, table[second] == table.label
    counts = [[(a & b).sum(), (a & ~b).sum()], [(~a & b).sum(), (~a & ~b).sum()]]
    return {
        "first": first,
        "second": second,
        "only_first": counts[0][1],
        "only_second": counts[1][0],
        "p_value": mcnemar(counts, exact=True).pvalue,
    }


knn = pd.read_csv("samples/iris-knn.csv.gz")
models = pd.read_csv("tests/cases/tuning/sklearn-side-by-side.csv")
write_json(
    "tests/recorded/comparison.json",
    {
        "corrected": [corrected(knn, 17, rival, metric) for rival in (9, 1) for metric in METRICS],
        "mcnemar": [exact(models, *pair) for pair in combinations(models.columns.drop(["id", "label"]), 2)],
    },
)
