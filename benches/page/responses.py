"""The time from an action to its painted answer. Each run has a fresh page, so no answer is remembered."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

import driver
import markdown
import numpy as np
import polars as pl
from bench import Bench
from playwright.sync_api import Page

# An action, its measure and the unit.
Readings = Iterator[tuple[str, float, str]]


def rest(page: Page) -> None:
    page.evaluate("probe.idle()")
    page.wait_for_timeout(driver.PAUSE_MS)


def respond(page: Page, target: str, answer: str | None, text: str = "", value: str | None = None) -> float:
    rest(page)
    action = {"target": target, "text": text, "value": value, "answer": answer}
    return float(page.evaluate("action => probe.respond(action)", action))


def choose(page: Page, label: str, value: str, answer: str | None) -> float:
    return respond(page, f"select[aria-label='{label}']", answer, value=value)


def go(page: Page, view: str, answer: str = "main") -> float:
    return respond(page, "nav a", answer, text=view)


def explore(path: Path, page: Page) -> Readings:
    driver.open_file(page, path)
    # The tools agree on this file, so no text changes: the answer is the redrawn matrix.
    yield "Switch Convention", choose(page, "Convention", "yardstick", None), "ms"
    yield "Open a figure", respond(page, ".averaging .figure", ".working"), "ms"
    page.keyboard.press("Escape")
    yield "See a cell's rows", respond(page, "button", ".rows tbody", text="See the rows"), "ms"
    yield "Open Classes, with its curves and slices", go(page, "Classes", ".curves"), "ms"
    drawn = " ".join(page.locator(".curves .chip").all_inner_texts())
    undrawn = next(name for i in range(10) if (name := f"class_{i}") not in drawn)
    yield "Add a class's curves", choose(page, "Add", undrawn, ".curves"), "ms"
    yield "Filter by a slice", respond(page, "[aria-label=Slices] tbody button", ".lenses"), "ms"


def compare(path: Path, page: Page) -> Readings:
    driver.open_file(page, path)
    other = page.locator("select[aria-label=Showing] option:not(:checked)").last.get_attribute("value")
    yield "Change Showing", choose(page, "Showing", other, ".averaging"), "ms"
    yield "Open Compare", go(page, "Compare", "[aria-label=Leaderboard] tbody"), "ms"
    for metric in ("F1", "Log loss"):
        yield (
            f"Change Metric to {metric}",
            choose(page, "Metric", metric, "[aria-label=Leaderboard] tbody"),
            "ms",
        )


def point_and_zoom(path: Path, page: Page) -> Readings:
    driver.open_file(page, path)
    for gesture, action in {"point": "Point at the heatmap", "zoom": "Zoom the heatmap"}.items():
        rest(page)
        yield action, page.evaluate("gesture => probe.frameRate(gesture)", gesture), "frames a second"


def run_experiment(page: Page) -> Readings:
    go(page, "Experiment")
    rest(page)
    page.get_by_role("button", name="Run", exact=True).click()
    yield "Run the k-NN experiment", driver.await_overview(page).overview * 1000, "ms"


def open_sample(page: Page) -> Readings:
    page.get_by_role("button", name="Tuning k-NN").click()
    yield "Open the k-NN sample", driver.await_overview(page).overview * 1000, "ms"


def edit_sandbox(page: Page) -> Readings:
    go(page, "Learn")
    cell = "input[aria-label*=' predicted as ']"
    yield "Edit a sandbox cell", respond(page, cell, ".arithmetic", value="77"), "ms"


def with_sites(bench: Bench) -> Path:
    frame, path = pl.read_csv(bench.workload("probs")), bench.scratch / "sites.csv"
    sites = np.random.default_rng(bench.seed).choice(["north", "south", "east"], len(frame))
    frame.with_columns(site=sites).write_csv(path)
    return path


def measure(bench: Bench) -> None:
    visits: list[tuple[str, Callable[[Page], Readings]]] = [
        ("probs, with a site column", partial(explore, with_sites(bench))),
        ("tuning", partial(compare, bench.workload("tuning"))),
        ("wide", partial(point_and_zoom, bench.workload("wide"))),
        ("iris", run_experiment),
        ("iris", open_sample),
        ("Learn", edit_sandbox),
    ]
    markdown.head("Input", "Action", "Median", "Range")
    for subject, actions in visits:
        readings: dict[tuple[str, str], list[float]] = {}
        for _ in range(bench.runs):
            with bench.site.visit() as page:
                for action, value, unit in actions(page):
                    readings.setdefault((action, unit), []).append(value)
        for (action, unit), values in readings.items():
            markdown.row(
                subject, action, f"{median(values):.0f} {unit}", f"{min(values):.0f}–{max(values):.0f}"
            )
