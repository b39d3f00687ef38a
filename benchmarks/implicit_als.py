"""Top-10 lists by implicit's ALS, tuned on a slice of train.csv. `quality.py` runs this in the peer's environment.

python implicit_als.py SET_FOLDER OUTPUT.csv
"""

import csv
import sys
from itertools import product
from pathlib import Path

import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from implicit.evaluation import ndcg_at_k, train_test_split
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

FACTORS, RIDGES, ALPHAS = (4, 16, 64), (10, 100), (2, 8, 30)


def column(path: Path, name: str) -> list[str]:
    with path.open(encoding="utf-8", newline="") as file:
        return [row[name] for row in csv.DictReader(file)]


def fit(visits: csr_matrix, factors: int, ridge: float, alpha: float) -> AlternatingLeastSquares:
    model = AlternatingLeastSquares(factors, ridge, alpha=alpha, random_state=0)
    model.fit(visits, show_progress=False)
    return model


def main(data: Path, output: Path) -> None:
    users, rows = np.unique(column(data / "train.csv", "user"), return_inverse=True)
    places, columns = np.unique(column(data / "train.csv", "attraction"), return_inverse=True)
    visits = csr_matrix((np.ones(len(rows), np.float32), (rows, columns))).sign()
    taught, held = train_test_split(visits, 0.8, random_state=0)
    held = csr_matrix(held.multiply((taught.getnnz(axis=1) > 0)[:, None]))
    held.eliminate_zeros()
    best = max(
        product(FACTORS, RIDGES, ALPHAS),
        key=lambda settings: ndcg_at_k(fit(taught, *settings), taught, held, 10, show_progress=False),
    )
    wanted = np.searchsorted(users, column(data / "users.csv", "user"))
    lists = fit(visits, *best).recommend(wanted, visits[wanted], 10)[0]
    with output.open("w", encoding="utf-8", newline="") as file:
        pairs = zip(users[wanted].repeat(10), places[lists.ravel()], strict=True)
        csv.writer(file).writerows([("user", "attraction"), *pairs])


if __name__ == "__main__":
    with threadpool_limits(1, "blas"):
        main(*map(Path, sys.argv[1:]))
