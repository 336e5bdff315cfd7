"""Time what the race leaves out: breadth.py DIST [shapes] [extremes] [responses] [limits].

Prints Markdown tables. The inputs are seeded, and written to a temporary folder.
"""

import argparse
import tempfile
from pathlib import Path

import driver
import extremes
import limits
import responses
import shapes
from bench import Bench

PARTS = {
    "shapes": shapes.measure,
    "extremes": extremes.measure,
    "responses": responses.measure,
    "limits": limits.measure,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dist", type=Path)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the rows of the large inputs")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--workloads", type=Path, help="a folder whose workloads are used as they are")
    args = parser.parse_intermixed_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"no part is named {min(unknown)}; choose from {', '.join(PARTS)}")
    with tempfile.TemporaryDirectory() as scratch, driver.serve(args.dist) as site:
        bench = Bench(site, Path(scratch), args.workloads or Path(scratch), args.seed, args.scale, args.runs)
        for part in args.parts:
            print(f"\n## {part.capitalize()}")
            PARTS[part](bench)


if __name__ == "__main__":
    main()
