"""The same predictions in many shapes: the page's time to the Overview, beside pandas' merely to read them."""

import gzip
import json
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import driver
import markdown
import numpy as np
import pandas as pd
import polars as pl
import workloads
from bench import Bench

LONG_PREFIX = "Customer support / billing and payments / disputed charge of kind "


def write_spare_columns(frame: pl.DataFrame, path: Path) -> None:
    """Ten each of decimals, integers and words, as when the features are kept beside the predictions."""
    rng, rows = np.random.default_rng(0), len(frame)
    words = pl.Series(["north", "south", "east", "west"])
    spare = {}
    for i in range(10):
        spare[f"reading_{i}"] = pl.Series(rng.standard_normal(rows).round(4))
        spare[f"amount_{i}"] = pl.Series(rng.integers(0, 100_000, rows))
        spare[f"region_{i}"] = words.gather(rng.integers(0, len(words), rows))
    pl.DataFrame(spare).hstack(frame).write_csv(path)


def write_file_names(frame: pl.DataFrame, path: Path) -> None:
    frame.with_columns(filename=pl.format("images/IMG_{}.jpeg", pl.int_range(pl.len()))).write_csv(path)


def write_weights(frame: pl.DataFrame, path: Path) -> None:
    frame.with_columns(sample_weight=pl.int_range(pl.len()) % 1000 / 250).write_csv(path)


def write_reviews(frame: pl.DataFrame, path: Path) -> None:
    review = pl.format(
        'Order {} came late, and was not the "deluxe" kind.\nNever again.', pl.int_range(pl.len())
    )
    frame.with_columns(review=review).write_csv(path)


def write_percentages(frame: pl.DataFrame, path: Path) -> None:
    frame.with_columns((pl.col("^prob_.*$") * 100).round(2).cast(pl.String) + "%").write_csv(path)


def write_lists(frame: pl.DataFrame, path: Path) -> None:
    lists = pl.format("[{}]", pl.concat_str("^prob_.*$", separator=", "))
    frame.select("truth", "prediction", probabilities=lists).write_csv(path)


def write_logits(frame: pl.DataFrame, path: Path) -> None:
    logits = frame.with_columns(pl.col("^prob_.*$").log().cast(pl.Float32))
    logits.rename(lambda name: name.replace("prob_", "logit_")).write_csv(path)


def write_gzip(frame: pl.DataFrame, path: Path) -> None:
    path.write_bytes(gzip.compress(frame.write_csv().encode(), compresslevel=6))


def write_arff(frame: pl.DataFrame, path: Path) -> None:
    kinds = {name: "numeric" if kind.is_numeric() else "string" for name, kind in frame.schema.items()}
    attributes = "".join(f"@attribute {name} {kind}\n" for name, kind in kinds.items())
    path.write_text(f"@relation predictions\n{attributes}@data\n{frame.write_csv(include_header=False)}")


def write_json_lists(frame: pl.DataFrame, path: Path) -> None:
    lists = frame.select("truth", "prediction", probabilities=pl.concat_list("^prob_.*$"))
    path.write_text(json.dumps(lists.to_dict(as_series=False)))


def write_pipeline_answers(frame: pl.DataFrame, path: Path) -> None:
    """Each row's classes from the likeliest down, as a Hugging Face pipeline gives them."""
    names = [name for name in frame.columns if name.startswith("prob_")]
    answers = pl.concat_list(
        pl.struct(score=name, label=pl.lit(name.removeprefix("prob_"))) for name in names
    )
    frame.select(label="truth", output=answers.list.sort(descending=True)).write_ndjson(path)


def write_parquet_labels(frame: pl.DataFrame, path: Path) -> None:
    frame.select("truth", "prediction").to_pandas().to_parquet(path)


def read_arff(path: Path) -> pd.DataFrame:
    """pandas has no ARFF reader, so it is told where the rows begin."""
    with path.open() as file:
        skipped = next(number for number, line in enumerate(file, 1) if line.startswith("@data"))
    return pd.read_csv(path, engine="pyarrow", header=None, skiprows=skipped)


# pandas at its quickest: the default engine takes several times as long.
read_csv = partial(pd.read_csv, engine="pyarrow")


class Shape(NamedTuple):
    title: str
    extension: str
    write: Callable[[pl.DataFrame, Path], object] = pl.DataFrame.write_csv
    read: Callable[[Path], object] = read_csv
    class_prefix: str = "class_"
    most_rows: int = 1_000_000


SHAPES = [
    Shape("Plain CSV", "csv"),
    Shape("Every field quoted", "csv", partial(pl.DataFrame.write_csv, quote_style="always")),
    Shape("Long class names", "csv", class_prefix=LONG_PREFIX),
    Shape("Thirty spare columns", "csv", write_spare_columns),
    Shape("File names as row ids", "csv", write_file_names),
    Shape("Case weights", "csv", write_weights),
    Shape("Text with line breaks", "csv", write_reviews, pd.read_csv),
    Shape("An empty line after each row", "csv", partial(pl.DataFrame.write_csv, line_terminator="\r\r\n")),
    Shape("Percent signs", "csv", write_percentages),
    Shape("Probabilities as a list in one cell", "csv", write_lists),
    Shape("Logits", "csv", write_logits),
    Shape("gzip", "csv.gz", write_gzip),
    Shape(
        "UTF-16",
        "csv",
        lambda frame, path: path.write_text(frame.write_csv(), "utf-16"),
        partial(read_csv, encoding="utf-16"),
    ),
    Shape(
        "JSON Lines", "jsonl", pl.DataFrame.write_ndjson, partial(pd.read_json, lines=True, engine="pyarrow")
    ),
    Shape(
        "JSON Lines from a pipeline",
        "jsonl",
        write_pipeline_answers,
        partial(pd.read_json, lines=True, engine="pyarrow"),
    ),
    Shape("JSON records", "json", pl.DataFrame.write_json, pd.read_json),
    Shape("JSON with a list for each column", "json", write_json_lists, pd.read_json),
    Shape("ARFF", "arff", write_arff, read_arff),
    Shape(
        "Parquet, snappy", "parquet", lambda frame, path: frame.to_pandas().to_parquet(path), pd.read_parquet
    ),
    Shape(
        "Parquet, zstd", "parquet", partial(pl.DataFrame.write_parquet, compression="zstd"), pd.read_parquet
    ),
    Shape("Parquet, labels alone", "parquet", write_parquet_labels, pd.read_parquet),
    Shape(
        "xlsx",
        "xlsx",
        lambda frame, path: frame.to_pandas().to_excel(path, index=False),
        pd.read_excel,
        most_rows=100_000,
    ),
]


def time_page(bench: Bench, path: Path, rows: int) -> float:
    with bench.site.visit() as page:
        seconds = driver.open_file(page, path).overview
        # A time means nothing if the file was misread.
        if f"{rows:,} rows · 10 classes" not in (summary := page.inner_text(".file-bar")):
            raise SystemExit(f"{path.name} has {rows:,} rows and 10 classes, but the page says: {summary}")
        return seconds


def measure(bench: Bench) -> None:
    markdown.head("Shape", "Rows", "Size", "Drop to Overview", "pandas, reading only")
    for shape in SHAPES:
        for rows in (1000, max(10, int(shape.most_rows * bench.scale))):
            rng, path = np.random.default_rng(bench.seed), bench.scratch / f"shape.{shape.extension}"
            truth = workloads.imbalanced_truth(rng, rows, 10)
            shape.write(workloads.predictions(rng, truth, prefix=shape.class_prefix), path)
            if rows == 1000:
                shape.read(path)  # The first call imports the reader, which is not to be timed.
            theirs = median(timeit.repeat(partial(shape.read, path), number=1, repeat=bench.runs))
            try:
                ours = f"{median(time_page(bench, path, rows) for _ in range(bench.runs)):.3f} s"
            except driver.Refused as refusal:
                ours = f"refused: {refusal}"
            markdown.row(
                shape.title, f"{rows:,}", markdown.megabytes(path.stat().st_size), ours, f"{theirs:.3f} s"
            )
            path.unlink()
