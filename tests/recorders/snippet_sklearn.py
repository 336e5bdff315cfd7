"""Run the two scikit-learn snippets, and record answers from their live models rather than their files."""

import contextlib
import gzip
import runpy
import tempfile
from pathlib import Path

import sklearn
from common import summarise, write_json
from sklearn.metrics import get_scorer

FOLDER = Path("tests/cases/snippets")
SCORERS = {
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced_accuracy",
    "f1_macro": "f1_macro",
    "mcc": "matthews_corrcoef",
    "log_loss": "neg_log_loss",
    "roc_auc_macro": "roc_auc_ovr",
}


def run_snippet(name):
    """Run the snippet in an empty folder, keep the file that it wrote, and return its variables."""
    script = Path(f"snippets/{name}.py").resolve()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        variables = runpy.run_path(str(script))
        written = Path("predictions.csv").read_bytes()
    FOLDER.mkdir(parents=True, exist_ok=True)
    (FOLDER / f"{name}.csv.gz").write_bytes(gzip.compress(written, mtime=0))
    return variables


def record(name, source, report):
    run = {
        "args": ["--convention", "scikit-learn"],
        "source": f"scikit-learn {sklearn.__version__}: {source}",
        "candidate_count": len(report["candidates"]),
        "report": report,
    }
    write_json(FOLDER / f"{name}.csv.gz.expected.json", [run])


def sign(scorer):
    return -1 if scorer.startswith("neg_") else 1


def identity(params):
    return {"model": None, "parameters": {f"param_{name}": value for name, value in params.items()}}


def held_out_report(model, X_test, y_test, **_):
    pooled = {name: sign(s) * get_scorer(s)(model, X_test, y_test) for name, s in SCORERS.items()}
    return {
        "rows": len(y_test),
        "classes": model.classes_.astype(str),
        "candidates": [identity({}) | {"pooled": pooled}],
    }


def search_report(search, X, y, **_):
    candidates = [identity(params) | {"resampled": {}} for params in search.cv_results_["params"]]
    selection = {}
    for name, scorer in SCORERS.items():
        scored = search if name == "accuracy" else sklearn.clone(search).set_params(scoring=scorer).fit(X, y)
        results = scored.cv_results_
        for at, candidate in enumerate(candidates):
            folds = [results[f"split{fold}_test_score"][at] for fold in range(scored.n_splits_)]
            mean = sign(scorer) * results["mean_test_score"][at]
            candidate["resampled"][name] = summarise(folds) | {"mean": mean}
        selection[name] = {"best": identity(scored.best_params_)}
    return {
        "rows": len(y) * len(candidates),
        "classes": search.classes_.astype(str),
        "candidates": candidates,
        "selection": selection,
    }


record("sklearn_test_set", "scorers", held_out_report(**run_snippet("sklearn_test_set")))
record(
    "sklearn_grid_search", "cv_results_, best_params_", search_report(**run_snippet("sklearn_grid_search"))
)
