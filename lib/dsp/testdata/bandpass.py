"""Writes bandpass.json, SciPy's answers for the tests of BandPass."""

import json
from pathlib import Path

import numpy as np
from scipy import signal

RATE = 12000


def case(x: np.ndarray, low: float, high: float) -> dict[str, object]:
    edges = [(low, "highpass"), (high, "lowpass")]
    sections = [signal.butter(4, hz, kind, fs=RATE, output="sos") for hz, kind in edges if 0 < hz < RATE / 2]
    return {"Low": low, "High": high, "Y": signal.sosfiltfilt(np.vstack(sections), x).round(12).tolist()}


def main() -> None:
    x = np.round(3 + np.random.default_rng(3).normal(size=40), 3)
    cases = [case(x, 500, 4000), case(x, 0, 1000), case(x, 10, 6000)]
    Path(__file__).with_suffix(".json").write_text(json.dumps({"Rate": RATE, "X": x.tolist(), "Cases": cases}) + "\n")


if __name__ == "__main__":
    main()
