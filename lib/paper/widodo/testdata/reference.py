"""Writes reference.json: scikit-image's and scikit-learn's answers for seeded images."""

import json
from pathlib import Path

import numpy as np
from scipy import ndimage
from skimage import filters, measure
from sklearn.cluster import KMeans


def case(seed: int, height: int, width: int) -> dict[str, object]:
    field = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=(height, width)), 1 + seed / 2)
    grey = np.round(255 * (field - field.min()) / np.ptp(field)).astype(np.uint8)
    threshold = int(filters.threshold_otsu(grey))
    binary = grey > threshold
    central = measure.moments_central(binary.astype(float).T, order=3)  # indexed by x, then y
    levels = np.unique(grey).astype(float)
    start = [[levels[np.abs(levels - at).argmin()]] for at in (0, 127.4, 255)]
    means = KMeans(3, init=np.array(start), n_init=1, tol=0).fit(grey.reshape(-1, 1).astype(float))
    return {
        "width": width,
        "pixels": grey.ravel().tolist(),
        "threshold": threshold,
        "hottest": int((means.labels_ == 2).sum()),
        "euler8": int(measure.euler_number(binary, connectivity=2)),
        "euler4": int(measure.euler_number(binary, connectivity=1)),
        "centroid": measure.centroid(binary.T.astype(float)).tolist(),
        "central": central.tolist(),
        "normalised": np.nan_to_num(measure.moments_normalized(central, order=3)).tolist(),
    }


cases = [case(0, 17, 23), case(1, 24, 15), case(2, 20, 20)]
Path(__file__).with_name("reference.json").write_text(json.dumps(cases, separators=(",", ":")) + "\n")
