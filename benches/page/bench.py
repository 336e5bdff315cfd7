"""What the parts of breadth.py share."""

from dataclasses import dataclass
from pathlib import Path

import driver
import workloads


@dataclass
class Bench:
    site: driver.Site
    scratch: Path
    workload_folder: Path
    seed: int
    scale: float
    runs: int

    def workload(self, name: str) -> Path:
        return workloads.provide(self.workload_folder, name, self.seed, self.scale)
