"""Every figure that scikit-learn has for one table of truth, prediction and probabilities."""

import numpy as np
from sklearn import metrics

AVERAGES = ["macro", "weighted", "micro"]
LABEL_METRICS = {
    "recall": metrics.recall_score,
    "precision": metrics.precision_score,
    "f1": metrics.f1_score,
    "jaccard": metrics.jaccard_score,
}
RANKING_METRICS = {"roc_auc": metrics.roc_auc_score, "average_precision": metrics.average_precision_score}


def from_labels(truth, prediction, weights):
    def score(metric, **options):
        return metric(truth, prediction, sample_weight=weights, **options)

    seen = np.union1d(truth, prediction)
    confusion = [
        {"truth": str(seen[row]), "prediction": str(seen[column]), "count": count}
        for (row, column), count in np.ndenumerate(score(metrics.confusion_matrix))
        if count
    ]
    tn, fp, fn, tp = score(metrics.multilabel_confusion_matrix).reshape(-1, 4).T
    columns = {"tp": tp, "fp": fp, "fn": fn, "tn": tn}
    columns["support"] = score(metrics.precision_recall_fscore_support)[3]
    pooled = {
        "accuracy": score(metrics.accuracy_score),
        "kappa": score(metrics.cohen_kappa_score),
        "mcc": score(metrics.matthews_corrcoef),
        "balanced_accuracy": score(metrics.balanced_accuracy_score),
    }
    for name, metric in LABEL_METRICS.items():
        columns[name] = score(metric, average=None)
        pooled |= {f"{name}_{average}": score(metric, average=average) for average in AVERAGES}
    if seen.dtype.kind == "i":
        # Listing every integer in the range makes the gap between positions the gap between values.
        scale = np.arange(seen.min(), seen.max() + 1)
        for penalty in ["linear", "quadratic"]:
            pooled[f"kappa_{penalty}"] = score(metrics.cohen_kappa_score, labels=scale, weights=penalty)
    per_class = {
        label: {name: column[at] for name, column in columns.items()} for at, label in enumerate(seen)
    }
    return {"confusion": confusion, "per_class": per_class, "pooled": pooled}


def add_probabilities(figures, truth, probabilities, classes, weights):
    def score(metric, **options):
        return metric(truth, probabilities, labels=classes, sample_weight=weights, **options)

    pooled = figures["pooled"]
    pooled |= {"log_loss": score(metrics.log_loss), "brier": score(metrics.brier_score_loss)}
    for k in [2, 5]:
        if k < len(classes):
            pooled[f"top_{k}_accuracy"] = score(metrics.top_k_accuracy_score, k=k)
    if weights is None and len(classes) > 2:
        pooled["roc_auc_hand_till"] = score(metrics.roc_auc_score, multi_class="ovo")

    # A class with no true rows is left out of the macro and weighted averages; its cells count in micro.
    one_hot = truth[:, None] == classes
    present = one_hot.any(axis=0)
    for name, metric in RANKING_METRICS.items():
        for average in AVERAGES:
            kept = slice(None) if average == "micro" else present
            value = metric(one_hot[:, kept], probabilities[:, kept], average=average, sample_weight=weights)
            pooled[f"{name}_{average}"] = value
        for at in np.flatnonzero(present):
            value = metric(one_hot[:, at], probabilities[:, at], sample_weight=weights)
            figures["per_class"][classes[at]][name] = value


def figures(table, classes):
    truth, prediction = table.iloc[:, 0].to_numpy(), table.iloc[:, 1].to_numpy()
    weights = table["sample_weight"].to_numpy() if "sample_weight" in table else None
    found = from_labels(truth, prediction, weights)
    columns = [f"prob_{label}" for label in classes]
    if columns[0] in table:
        add_probabilities(found, truth, table[columns].to_numpy(), np.array(classes), weights)
    return found
