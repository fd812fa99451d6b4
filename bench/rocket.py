"""The work of cwru-rocket.toml in sktime and scikit-learn, on every core.

Usage: python rocket.py MIRROR [transform]
Prints split,balanced_accuracy. With "transform", it prints the windows a second of MiniRocket alone.
"""

import sys
import time

import cwru
import numpy as np
from sklearn.linear_model import RidgeClassifierCV
from sklearn.model_selection import LeaveOneGroupOut, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sktime.transformations.panel.rocket import MiniRocket


def main(mirror: str, part: str = "") -> None:
    blocks = [cwru.windows(mirror, record) for record in cwru.RECORDS]
    x = np.vstack(blocks, dtype=np.float32)[:, np.newaxis]
    rocket = MiniRocket(n_jobs=-1, random_state=0)
    if part == "transform":
        rocket.fit(x).transform(x[:8])  # so that Numba's compiling is not timed
        start = time.perf_counter()
        rocket.transform(x)
        print(round(len(x) / (time.perf_counter() - start)))
        return

    model = make_pipeline(rocket, StandardScaler(), RidgeClassifierCV(np.logspace(-3, 3, 10)))
    y = cwru.column("fault", blocks)
    for name in ("load", "size"):
        groups = cwru.column(name, blocks)
        scores = cross_val_score(model, x, y, groups=groups, cv=LeaveOneGroupOut(), scoring="balanced_accuracy")
        print(f"by-{name},{scores.mean():.4f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
