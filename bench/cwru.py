"""The windows of cwru-ladder.toml, which ladder.py and rocket.py share."""

import csv
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.io import loadmat

WINDOW = 2048

with open(Path(__file__).parent.parent / "data/catalogs/cwru.csv") as listing:
    RECORDS = [r for r in csv.DictReader(listing) if r["end"] == "DE" and r["size"] in ("7", "14", "21")]


def windows(mirror: str, record: dict[str, str]) -> NDArray[np.float64]:
    """The whole windows of a record's drive-end channel, one per row."""
    name = record["DE"]
    signal = loadmat(Path(mirror, "cwru", record["file"]), variable_names=[name])[name].ravel()
    return signal[: len(signal) // WINDOW * WINDOW].reshape(-1, WINDOW)


def column(name: str, blocks: list[NDArray[Any]]) -> NDArray[Any]:
    """A column of the catalog, repeated for the rows of each record's block."""
    return np.repeat([r[name] for r in RECORDS], [len(b) for b in blocks])
