"""Files that are large in another way than the four workloads: the time to the Overview, and the longest pause."""

from collections.abc import Callable
from statistics import median

import driver
import markdown
import numpy as np
import polars as pl
import workloads
from bench import Bench
from numpy.random import Generator


def two_classes(rng: Generator, rows: int) -> pl.DataFrame:
    frame = workloads.predictions(rng, workloads.imbalanced_truth(rng, rows, 2))
    return frame.select("truth", "prob_class_1")


def many_classes(rng: Generator, rows: int) -> pl.DataFrame:
    truth, guess = rng.integers(0, 20_000, (2, rows))
    return pl.DataFrame({"truth": truth, "prediction": np.where(rng.random(rows) < 0.7, truth, guess)})


def many_candidates(rng: Generator, rows: int) -> pl.DataFrame:
    truth = np.tile(workloads.imbalanced_truth(rng, max(10, rows // 5000), 5), 5000)
    candidate, example = np.divmod(np.arange(len(truth)), len(truth) // 5000)
    frame = workloads.predictions(rng, truth)
    return frame.with_columns(param_a=candidate % 100, param_b=candidate // 100, fold=example % 5)


def side_by_side(rng: Generator, rows: int) -> pl.DataFrame:
    truth = workloads.imbalanced_truth(rng, rows, 5)
    models = [
        workloads.predictions(rng, truth).drop("truth").select(pl.all().name.prefix(f"{model}_"))
        for model in ("rf", "svm", "knn")
    ]
    return pl.concat([workloads.predictions(rng, truth).select("truth"), *models], how="horizontal")


def out_of_fold(rng: Generator, rows: int) -> pl.DataFrame:
    truth = rng.integers(0, 2, rows)
    logits = rng.standard_normal((30, rows)) + 2 * truth - 1
    return pl.DataFrame({"truth": truth} | {f"oof_{i}": 1 / (1 + np.exp(-z)) for i, z in enumerate(logits)})


def embeddings(rng: Generator, rows: int) -> pl.DataFrame:
    frame = workloads.predictions(rng, workloads.imbalanced_truth(rng, rows, 10), probabilities=False)
    return frame.hstack(pl.DataFrame(rng.standard_normal((rows, 768), np.float32)))


EXTREMES: list[tuple[str, int, Callable[[Generator, int], pl.DataFrame]]] = [
    ("Two classes, one score", 5_000_000, two_classes),
    ("20,000 classes", 5_000_000, many_classes),
    ("5,000 candidates", 1_000_000, many_candidates),
    ("Three models side by side", 1_000_000, side_by_side),
    ("Thirty two-class models side by side", 300_000, out_of_fold),
    ("768 features", 20_000, embeddings),
]


def measure(bench: Bench) -> None:
    markdown.head("Input", "Rows", "Size", "Drop to Overview", "Longest task over 50 ms")
    path = bench.scratch / "extreme.csv"
    for title, rows, make in EXTREMES:
        frame = make(np.random.default_rng(bench.seed), max(10, int(rows * bench.scale)))
        frame.write_csv(path)
        seconds, pauses = [], []
        for _ in range(bench.runs):
            with bench.site.visit() as page:
                page.evaluate("probe.watchTasks()")
                seconds.append(driver.open_file(page, path).overview)
                pauses.append(page.evaluate("probe.longestTask()"))
        size, pause = markdown.megabytes(path.stat().st_size), median(pauses)
        markdown.row(
            title, f"{len(frame):,}", size, f"{median(seconds):.2f} s", f"{pause:.0f} ms" if pause else ""
        )
