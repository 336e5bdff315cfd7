"""Time the built page beside its peers, in turn: race.py DIST FILE... [--runs N] [--with-sklearn].

The page's time runs from the drop to the painted Overview. Times are medians, and each ratio is the median
of the runs' own ratios, so that a slow spell of the machine touches both sides alike.
"Libraries" is the faster of Polars and DuckDB. Exits 1 only if the page's report and a peer disagree.
"""

import argparse
import json
import math
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean, median
from typing import Any

import driver
import markdown

PEERS = {"polars": "Polars", "duckdb": "DuckDB", "tuned": "Hand-tuned", "sklearn": "scikit-learn"}
REPORT_NAMES = {
    "accuracy": "accuracy",
    "macro_f1": "f1_macro",
    "log_loss": "log_loss",
    "roc_auc": "roc_auc_macro",
}


def run_peer(peer: str, path: Path) -> Any:
    """In a process of its own, so that no peer inherits another's threads or memory."""
    return json.loads(
        subprocess.check_output([sys.executable, Path(__file__).with_name("peers.py"), peer, path])
    )


def disagreements(report: Any, figures: Any) -> Iterator[str]:
    for theirs, ours in REPORT_NAMES.items():
        if theirs in figures:
            value = fmean(
                candidate["resampled"][ours]["mean"]
                if "resampled" in candidate
                else candidate["pooled"][ours]
                for candidate in report["candidates"]
            )
            if not math.isclose(value, figures[theirs], rel_tol=1e-9):
                yield f"{ours} is {value}, but {figures['peer']} has {figures[theirs]}"


def race(site: driver.Site, path: Path, peers: list[str], runs: int) -> list[str]:
    """Prints the file's row, and returns the figures that differ."""
    with path.open() as file:
        libraries = ["polars"] if "prob_" in file.readline() else ["polars", "duckdb"]
    theirs: dict[str, list[Any]] = {peer: [] for peer in [*libraries, "tuned"]}
    ours = []
    for run in range(runs):
        for peer, results in theirs.items():
            results.append(run_peer(peer, path))
        with site.visit() as page:
            ours.append(driver.open_file(page, path))
            if run == runs - 1:
                report = driver.report(page)
    if "sklearn" in peers:
        # Once is enough: it takes up to minutes, and no ratio rests on it.
        theirs["sklearn"] = [run_peer("sklearn", path)]

    def ratio(peer: str) -> float:
        return float(median(result["seconds"] / own.overview for result, own in zip(theirs[peer], ours)))

    markdown.row(
        path.stem,
        markdown.megabytes(path.stat().st_size),
        *(f"{median(seconds):.2f} s" for seconds in zip(*ours)),
        *(f"{median(r['seconds'] for r in theirs[peer]):.2f} s" if peer in theirs else "–" for peer in peers),
        f"{min(map(ratio, libraries)):.2f}×",
        f"{ratio('tuned'):.2f}×",
    )
    return [
        f"{path.name}: {text}" for results in theirs.values() for text in disagreements(report, results[0])
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dist", type=Path)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--with-sklearn", action="store_true", help="time scikit-learn too, once a file")
    args = parser.parse_intermixed_args()
    peers = [peer for peer in PEERS if peer != "sklearn" or args.with_sklearn]
    with driver.serve(args.dist) as site:
        ratios = ["Speed against libraries", "Speed against hand-tuned"]
        markdown.head(
            "Workload", "Size", "First results", "Overview", *(PEERS[peer] for peer in peers), *ratios
        )
        wrong = [text for path in args.files for text in race(site, path, peers, args.runs)]
    if wrong:
        sys.exit("\n".join(wrong))


if __name__ == "__main__":
    main()
