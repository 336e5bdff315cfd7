"""Record the three tools' figures for every input in tests/cases/generated."""

import json
import subprocess
import warnings
from pathlib import Path

import figures_sklearn
import pandas as pd
import sklearn
from common import summarise, write_json

INPUTS = sorted(str(path) for path in Path("tests/cases/generated").glob("*.csv"))


def classes_of(table):
    labels = pd.concat([table.iloc[:, 0], table.iloc[:, 1]])
    headers = pd.Series([name.removeprefix("prob_") for name in table if name.startswith("prob_")])
    return sorted({*labels, *headers.astype(labels.dtype)})


def ask_sklearn():
    answers = {}
    for path in INPUTS:
        table = pd.read_csv(path)
        if "n" in table:
            table = table.loc[table.index.repeat(table["n"])]
        classes = classes_of(table)
        folds = table.groupby("fold") if "fold" in table else []
        with warnings.catch_warnings(action="ignore"):
            answers[path] = {
                "whole": figures_sklearn.figures(table, classes),
                "folds": [figures_sklearn.figures(rows, classes) for _, rows in folds],
            }
    return {"source": f"scikit-learn {sklearn.__version__}", "answers": answers}


def ask_r(package):
    return json.loads(subprocess.check_output(["Rscript", f"tests/recorders/figures_{package}.R", *INPUTS]))


def expected_run(path, convention, tool):
    answer = tool["answers"][path]
    candidate = {"model": None, "parameters": {}} | answer["whole"]
    if folds := [fold["pooled"] for fold in answer["folds"]]:
        names = [name for name in candidate["pooled"] if all(name in fold for fold in folds)]
        candidate["resampled"] = {name: summarise([fold[name] for fold in folds]) for name in names}
    table = pd.read_csv(path)
    report = {
        "convention": convention,
        "rows": len(table),
        "skipped_rows": 0,
        "classes": [str(label) for label in classes_of(table)],
        "candidates": [candidate],
    }
    return {
        "args": ["--convention", convention],
        "source": tool["source"],
        "candidate_count": 1,
        "report": report,
    }


tools = {"scikit-learn": ask_sklearn(), "yardstick": ask_r("yardstick"), "caret": ask_r("caret")}
for path in INPUTS:
    write_json(f"{path}.expected.json", [expected_run(path, name, tool) for name, tool in tools.items()])
