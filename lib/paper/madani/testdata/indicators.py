"""Writes indicators.json: the seven indicators of a chirp's sym7 details, by PyWavelets and SciPy."""

import json
from pathlib import Path

import numpy as np
import pywt
from scipy import stats


def indicators(level: int) -> list[float]:
    t = np.arange(512.0)
    d = np.sin(t * t / 400) + t / 100
    # Padding with NaN spoils exactly the coefficients that reach past an end.
    a = d
    for _ in range(level):
        a, d = (c[np.isfinite(c)] for c in pywt.dwt(np.pad(a, 14, constant_values=np.nan), "sym7"))
    rms, peak = np.sqrt(np.mean(d * d)), np.abs(d).max()
    values = [np.sum(d * d), peak, peak / rms, rms**2, rms, rms / np.abs(d).mean(), stats.kurtosis(d, fisher=False)]
    return [float(v) for v in values]


Path(__file__).with_name("indicators.json").write_text(json.dumps([indicators(level) for level in range(5)]) + "\n")
