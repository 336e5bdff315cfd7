"""Saves the six rows of tests/core/shapes.rs in the ways that only pandas and pyarrow can."""

import datetime
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

FOLDER = Path("tests/cases/tables")
CLASSES = ["ash", "elm", "Scots pine"]
TRUTH, PREDICTED = [0, 0, 1, 1, 2, 2], [0, 1, 1, 1, 2, 0]

labels = pd.DataFrame({"truth": [CLASSES[i] for i in TRUTH], "prediction": [CLASSES[i] for i in PREDICTED]})
scores = [{name: 0.75 if name == top else 0.125 for name in CLASSES} for top in labels["prediction"]]
two_models = pd.concat({"rf": labels, "copy": labels.assign(prediction=labels["truth"])})


def write_map(name: str, rows: list[dict[str, float]]) -> None:
    column = pa.array([list(row.items()) for row in rows], pa.map_(pa.string(), pa.float64()))
    pq.write_table(pa.table({"truth": list(labels["truth"]), "probs": column}), FOLDER / name)


FOLDER.mkdir(exist_ok=True)
labels.join(pd.DataFrame(scores, dtype="float16").add_prefix("prob_")).to_parquet(FOLDER / "half.parquet")
write_map("map.parquet", scores)
write_map("ranked-map.parquet", [dict(sorted(row.items(), key=lambda item: -item[1])) for row in scores])
pd.crosstab(labels["truth"], labels["prediction"]).to_parquet(FOLDER / "crosstab.parquet")
labels.groupby(["truth", "prediction"]).size().rename("n").to_excel(FOLDER / "merged-counts.xlsx")
two_models.to_parquet(FOLDER / "concat.parquet")
two_models.to_excel(FOLDER / "concat.xlsx")
typed = labels.assign(
    day=datetime.date(2024, 3, 1),
    at=pd.Timestamp("2024-03-01 12:30"),
    clock=datetime.time(8, 5),
    note="two\nlines",
).rename(columns={"note": "a\nnote"})
typed.to_excel(FOLDER / "typed.xlsx", index=False)
numbers = {"price": Decimal("-0.04"), "hash": np.uint64(2**63 + 5), "rate": np.float32(0.1)}
typed.assign(**numbers, sample_weight=np.float32([0.1, 1, 1, 1, 1, 1])).to_parquet(FOLDER / "typed.parquet")
gaps = pd.DataFrame({"truth": ["ash", None, None], "prediction": [None, "ash", "ash"]})
categories = pd.concat([labels[:3], gaps, labels[3:]]).astype(pd.CategoricalDtype(["unused", *CLASSES[::-1]]))
categories.to_parquet(FOLDER / "categories.parquet", index=False, compression="zstd", row_group_size=4)
labels.to_parquet(FOLDER / "brotli.parquet", compression="brotli")
