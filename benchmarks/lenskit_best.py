"""Top-10 lists by the best of LensKit's pipelines on a slice of train.csv. It runs in the peer's environment.

python lenskit_best.py SET_FOLDER OUTPUT.csv
"""

import sys
from itertools import product
from pathlib import Path

import pandas as pd
from lenskit.als import ImplicitMFScorer
from lenskit.basic import PopScorer
from lenskit.batch import recommend
from lenskit.data import ItemListCollection, from_interactions_df
from lenskit.knn import EASEScorer, ItemKNNScorer
from lenskit.metrics import NDCG, RunAnalysis
from lenskit.pipeline import topn_pipeline
from lenskit.training import TrainingOptions

VALIDATION_USERS = 2_000
SCORERS = [
    (PopScorer, {}),
    *((ItemKNNScorer, {"feedback": "implicit", "max_nbrs": 50, "save_nbrs": each}) for each in (100, 500)),
    *((EASEScorer, {"regularization": each}) for each in (50, 500)),
    *(
        (ImplicitMFScorer, {"embedding_size": size, "regularization": ridge, "weight": 8})
        for size, ridge in product((16, 64), (10, 100))
    ),
]


def lists(choice: tuple, data, users: list):
    pipeline = topn_pipeline(choice[0](**choice[1]))
    pipeline.train(data, TrainingOptions(rng=0))
    return recommend(pipeline, users, 10, n_jobs=1)


def main(folder: Path, output: Path) -> None:
    visits = pd.read_csv(folder / "train.csv", dtype=str)[["user", "attraction"]].drop_duplicates()
    visits.columns = ["user_id", "item_id"]
    held = visits.sample(frac=0.2, random_state=0)
    users = held["user_id"][held["user_id"].isin(visits.drop(held.index)["user_id"])].unique()[:VALIDATION_USERS]
    held = held[held["user_id"].isin(users)]
    data, taught = from_interactions_df(visits), from_interactions_df(visits.drop(held.index))
    truth = ItemListCollection.from_df(held, "user_id")
    analysis = RunAnalysis(NDCG(10))

    def quality(choice: tuple) -> float:
        return analysis.measure(lists(choice, taught, list(users)), truth).list_metrics().iloc[:, 0].mean()

    best = max(SCORERS, key=quality)
    print(f"LensKit chose {best[0].__name__} {best[1]}", file=sys.stderr)
    found = lists(best, data, pd.read_csv(folder / "users.csv", dtype=str)["user"].tolist()).to_df()
    found.rename(columns={"user_id": "user", "item_id": "attraction"})[["user", "attraction"]].to_csv(
        output, index=False
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
