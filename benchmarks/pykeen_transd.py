"""Time PyKEEN's TransD. `transd_speed.py` runs this in PyKEEN's own environment and reads its JSON."""

import argparse
import json
import time
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path

import torch
from pykeen.losses import MarginRankingLoss
from pykeen.models import TransD
from pykeen.training import SLCWATrainingLoop
from pykeen.training.callbacks import TrainingCallback
from pykeen.triples import TriplesFactory

BATCH_SIZES = (1024, 2048, 4096, 8192, 16384, 32768, 65536)
EPOCHS = 4


class EpochClock(TrainingCallback):
    def __init__(self) -> None:
        super().__init__()
        self.ends: list[float] = []

    def post_epoch(self, epoch: int, epoch_loss: float, **kwargs: object) -> None:
        self.ends.append(time.perf_counter())


def triples_per_second(triples: TriplesFactory, dimensions: int, batch_size: int) -> float:
    """The speed of the fastest epoch, so that setting up and warming up do not count against PyKEEN."""
    model = TransD(
        triples_factory=triples,
        embedding_dim=dimensions,
        relation_dim=dimensions,
        loss=MarginRankingLoss(margin=1.0),
        random_seed=0,
    )
    loop = SLCWATrainingLoop(
        model=model,
        triples_factory=triples,
        optimizer=torch.optim.SGD(model.get_grad_params(), lr=0.2),
        negative_sampler="bernoulli",
        negative_sampler_kwargs={"num_negs_per_pos": 1},
        automatic_memory_optimization=False,
    )
    clock = EpochClock()
    loop.train(triples, num_epochs=EPOCHS, batch_size=batch_size, callbacks=clock, use_tqdm=False)
    return triples.num_triples / min(end - start for start, end in pairwise(clock.ends))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("triples", type=Path, help="a file of tab-separated head, relation and tail")
    parser.add_argument("--dimensions", type=int, default=50)
    parser.add_argument("--threads", type=int, default=2)
    args = parser.parse_args()

    torch.set_num_threads(args.threads)
    triples = TriplesFactory.from_path(args.triples)
    speeds = {size: triples_per_second(triples, args.dimensions, size) for size in BATCH_SIZES}
    print(json.dumps({"version": version("pykeen"), "speeds": speeds}))


if __name__ == "__main__":
    main()
