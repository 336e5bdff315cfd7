"""What the page costs besides time: a blocked main thread, bytes downloaded and memory."""

import gzip
from pathlib import Path
from typing import NamedTuple

import driver
import markdown
import workloads
from bench import Bench
from playwright.sync_api import Response, Route

# Long enough for every reader to be at work.
CANCEL_AFTER_MS = 100


def longest_task_ms(bench: Bench, name: str) -> float:
    path = bench.workload(name)
    with bench.site.visit() as page:
        page.evaluate("probe.watchTasks()")
        driver.open_file(page, path)
        page.wait_for_timeout(driver.PAUSE_MS)  # Observers are told late.
        return float(page.evaluate("probe.longestTask()"))


def cancel_ms(bench: Bench) -> float | None:
    """None if the file was read before Cancel could be pressed."""
    path = bench.workload("wide")
    with bench.site.visit() as page:
        page.evaluate("delay => probe.planCancel(delay)", CANCEL_AFTER_MS * min(1, bench.scale))
        driver.hand_over(page, path)
        waited: float | None = page.evaluate("probe.cancelled")
        return waited


def first_visit_bytes(bench: Bench) -> dict[str, int]:
    """Each file that is fetched before any is opened, with its gzipped size."""
    seen: list[Response] = []
    with bench.site.visit(lambda page: page.on("response", lambda response: seen.append(response))) as page:
        page.wait_for_load_state("networkidle")
        urls = [response.url for response in seen if response.url.startswith(bench.site.url)]
        return {
            url.rpartition("/")[2] or "index.html": len(gzip.compress(page.request.get(url).body()))
            for url in urls
        }


def add_memory_reports(route: Route) -> None:
    response = route.fetch()
    route.fulfill(
        response=response, body=response.body() + Path(__file__).with_name("memory.js").read_bytes()
    )


class Memory(NamedTuple):
    # Their sum is an upper bound on the peak, since the workers need not all be at their largest together.
    worker_peaks: list[int]
    after_next_file: int


def memory(bench: Bench, name: str) -> Memory:
    path, small = bench.workload(name), bench.scratch / "small.csv"
    small.write_text("truth,prediction\ncat,cat\ncat,fox\nfox,fox\n")
    with bench.site.visit(lambda page: page.route("**/worker.js", add_memory_reports)) as page:

        def open_and_rest(file: Path) -> None:
            page.evaluate("performance.clearMarks()")
            driver.open_file(page, file)
            page.evaluate("probe.idle()")
            page.wait_for_timeout(driver.PAUSE_MS)

        page.evaluate("probe.watchMemory()")
        open_and_rest(path)
        peaks: list[int] = page.evaluate("Object.values(probe.bytesByWorker)")
        if not peaks:
            raise SystemExit("no worker reported its memory: memory.js no longer fits worker.js")
        open_and_rest(small)
        return Memory(sorted(peaks, reverse=True), page.evaluate("probe.heldMemory()"))


def measure(bench: Bench) -> None:
    markdown.head("Main thread", f"Worst of {bench.runs}")
    for name in workloads.WORKLOADS:
        longest = max(longest_task_ms(bench, name) for _ in range(bench.runs))
        markdown.row(
            f"Longest task while {name} loads", f"{longest:.0f} ms" if longest else "none over 50 ms"
        )
    waits = [wait for _ in range(bench.runs) if (wait := cancel_ms(bench)) is not None]
    markdown.row("Cancel while wide loads", f"{max(waits):.0f} ms" if waits else "loaded too soon to cancel")

    markdown.head("First visit", "Gzipped")
    sizes = first_visit_bytes(bench)
    for name, size in [*sizes.items(), ("Total", sum(sizes.values()))]:
        markdown.row(name, f"{size / 1000:,.0f} kB")

    markdown.head("Workload", "Peak WebAssembly memory", "By worker, in MB", "Once a small file is opened")
    for name in workloads.WORKLOADS:
        peaks, held = max((memory(bench, name) for _ in range(bench.runs)), key=lambda run: sum(run[0]))
        by_worker = " + ".join(f"{peak / 1e6:.0f}" for peak in peaks)
        markdown.row(name, markdown.megabytes(sum(peaks)), by_worker, markdown.megabytes(held))
