"""Record scikit-learn's ROC, precision-recall and calibration curves, in the order that it gives them."""

import numpy as np
import pandas as pd
from common import write_json
from sklearn.calibration import calibration_curve
from sklearn.metrics import precision_recall_curve, roc_curve

INPUTS = ["tests/cases/metrics/ties-rare-classes.csv", "tests/cases/forms/trees.csv"]


def roc(hits, scores):
    """Without the leading point, whose threshold is infinite."""
    fpr, tpr, thresholds = roc_curve(hits, scores, drop_intermediate=False)
    return {"fpr": fpr[1:], "tpr": tpr[1:], "thresholds": thresholds[1:]}


def precision_recall(hits, scores):
    """Thresholds rise, and the last point (recall 0, precision 1) has none."""
    precision, recall, thresholds = precision_recall_curve(hits, scores)
    return {"precision": precision, "recall": recall, "thresholds": thresholds}


def calibration(hits, scores):
    """Empty bins are left out."""
    observed, predicted = calibration_curve(hits, scores, n_bins=15)
    return {"observed": observed, "predicted": predicted}


def curves(path):
    table = pd.read_csv(path)
    columns = table.filter(regex="^prob_")
    classes, scores = columns.columns.str.removeprefix("prob_"), columns.to_numpy()
    hits = table.truth.to_numpy()[:, None] == classes.to_numpy()
    confidence = scores[np.arange(len(table)), classes.get_indexer(table.prediction)]
    kinds = {"roc": roc, "pr": precision_recall, "calibration": calibration}
    return {
        "classes": {
            label: {name: curve(hits[:, at], scores[:, at]) for name, curve in kinds.items()}
            for at, label in enumerate(classes)
        },
        "micro": {"roc": roc(hits.ravel(), scores.ravel())},
        "top_label": calibration(table.truth == table.prediction, confidence),
    }


write_json("tests/recorded/curves.json", {path: curves(path) for path in INPUTS})
