"""Writes ridge.json, scikit-learn's ridge classifier on the rows of TestRidgeAgainstScikitLearn.

Usage: python ridge.py > ridge.json
"""

import json

import numpy as np
from sklearn.linear_model import RidgeClassifierCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def rows(count: int, columns: int, signal: int) -> tuple[np.ndarray, np.ndarray]:
    i = np.arange(count * columns, dtype=np.int64).reshape(count, columns)
    y = np.arange(count) % 7 % 3
    x = (i * i * 7919 + i * 104729) % 65521 // 8
    x += signal * (np.arange(columns) % 3 == y[:, None])
    x[:, 1] = 5
    return x.astype(float), y


cases = []
for count, columns, signal in [(70, 100, 800), (45, 2500, 400), (33, 40, 3200), (100, 6, 8000), (1040, 50, 500)]:
    x, y = rows(count + 2, columns, signal)
    model = make_pipeline(StandardScaler(), RidgeClassifierCV(np.logspace(-3, 3, 10))).fit(x[:count], y[:count])
    cases.append({
        "rows": count, "columns": columns, "signal": signal, "penalty": model[1].alpha_,
        "loss": -model[1].best_score_, "scores": model.decision_function(x[count:]).ravel().tolist(),
    })
print("[\n" + ",\n".join(json.dumps(case) for case in cases) + "\n]")
