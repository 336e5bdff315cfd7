"""What the Python recorders share: summaries over resamples, and writing compact JSON."""

import json
import math
from pathlib import Path

import numpy as np
from scipy import stats


def plain(value):
    """`value` as JSON types, with 14 significant digits and None for NaN."""
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [plain(item) for item in value]
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return None if math.isnan(value) else float(f"{value:.14g}")
    return value


def write_json(path, value):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    text = json.dumps(plain(value), separators=(",", ":"), ensure_ascii=False, allow_nan=False)
    Path(path).write_text(text + "\n", encoding="utf-8")


def summarise(values):
    """One figure over the resamples in which it is defined."""
    defined = [value for value in values if value is not None and not math.isnan(value)]
    several = len(defined) > 1
    return {
        "mean": np.mean(defined) if defined else None,
        "sd": np.std(defined, ddof=1) if several else None,
        "std_err": stats.sem(defined) if several else None,
        "n": len(defined),
    }
