"""The peers of the embedding engine. `embedding_speed.py` runs this in their own environment and reads its JSON.

python peers.py pykeen|gensim|implicit|f1 ARGUMENTS...
"""

import json
import sys
import time
from importlib.metadata import version
from itertools import pairwise

import numpy as np

THREADS = 2


def seconds(call, runs=1):
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def pykeen(folder):
    """TransD in 50 dimensions with one negative: its fastest epoch and ranking, each at its best batch size."""
    import torch
    from pykeen.evaluation import RankBasedEvaluator
    from pykeen.losses import MarginRankingLoss
    from pykeen.models import TransD
    from pykeen.training import SLCWATrainingLoop
    from pykeen.training.callbacks import TrainingCallback
    from pykeen.triples import TriplesFactory

    class Clock(TrainingCallback):
        def post_epoch(self, epoch, epoch_loss, **kwargs):
            ends.append(time.perf_counter())

    torch.set_num_threads(THREADS)
    train, speeds = TriplesFactory.from_path(f"{folder}/train.txt"), []
    for size in 4096, 16384, 32768, 65536:
        model = TransD(
            triples_factory=train, embedding_dim=50, relation_dim=50, loss=MarginRankingLoss(), random_seed=0
        )
        optimizer, ends = torch.optim.SGD(model.get_grad_params(), lr=0.2), []
        loop = SLCWATrainingLoop(
            model=model,
            triples_factory=train,
            optimizer=optimizer,
            negative_sampler="bernoulli",
            automatic_memory_optimization=False,
        )
        loop.train(train, num_epochs=4, batch_size=size, callbacks=Clock(), use_tqdm=False)
        speeds.append(train.num_triples / min(end - start for start, end in pairwise(ends)))
    maps = {"entity_to_id": train.entity_to_id, "relation_to_id": train.relation_to_id}
    valid, test = (
        TriplesFactory.from_path(f"{folder}/{name}.txt", **maps).mapped_triples for name in ("valid", "test")
    )

    def rank(triples, size):
        known = [train.mapped_triples, valid, test]
        evaluator = RankBasedEvaluator(metrics=["hits@k", "mr", "mrr"], add_defaults=False)
        return seconds(
            lambda: evaluator.evaluate(model, triples, batch_size=size, additional_filter_triples=known, use_tqdm=False)
        )

    best = min((1, 2, 4, 16, 64), key=lambda size: rank(test[:64], size))
    return {"version": version("pykeen"), "triples_per_second": max(speeds), "ranking_seconds": rank(test, best)}


def gensim(folder, output):
    """fastnode2vec's walks and gensim's skip-gram, at the node2vec paper's settings, without compiling."""
    from fastnode2vec import Graph, Node2Vec

    edges = np.loadtxt(f"{folder}/edges.csv", int, delimiter=",")

    def embed(edges):
        graph = Graph(edges.tolist(), directed=False, weighted=False, verbose=False)
        model = Node2Vec(graph, dim=128, walk_length=80, window=10, p=0.25, q=0.25, workers=THREADS, negative=5)
        model.train(epochs=10, verbose=False)
        return model

    embed(edges[:50])
    start = time.perf_counter()
    model = embed(edges)
    elapsed = time.perf_counter() - start
    np.save(output, np.array([model.wv[node] for node in range(edges.max() + 1)]))
    return {"version": f"fastnode2vec {version('fastnode2vec')}, gensim {version('gensim')}", "seconds": elapsed}


def f1(folder, path):
    """Macro-F1 with half the nodes labelled, each given its true number of labels: the mean of three draws."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import f1_score
    from sklearn.multiclass import OneVsRestClassifier

    vectors, pairs, scores = np.load(path), np.loadtxt(f"{folder}/labels.csv", int, delimiter=","), []
    labels = np.zeros((len(vectors), pairs[:, 1].max() + 1), bool)
    labels[tuple(pairs.T)] = True
    for seed in range(3):
        taught, tested = np.array_split(np.random.default_rng(seed).permutation(len(vectors)), 2)
        model = OneVsRestClassifier(LogisticRegression(max_iter=300)).fit(vectors[taught], labels[taught])
        ranks = np.argsort(np.argsort(-model.predict_proba(vectors[tested])))
        scores.append(f1_score(labels[tested], ranks < labels[tested].sum(axis=1, keepdims=True), average="macro"))
    return float(np.mean(scores))


def implicit(path):
    """The top 10 of each user, with its own threads or those of the BLAS, whichever is faster."""
    from implicit.cpu.topk import topk
    from threadpoolctl import threadpool_limits

    users, items, times = *np.load(path).values(), []
    for blas in 1, THREADS:
        with threadpool_limits(blas, "blas"):
            times.append(seconds(lambda: topk(items, users, 10, num_threads=THREADS), 5))
    return {"version": version("implicit"), "seconds": min(times)}


if __name__ == "__main__":
    job = {each.__name__: each for each in (pykeen, gensim, f1, implicit)}[sys.argv[1]]
    print(json.dumps(job(*sys.argv[2:])))
