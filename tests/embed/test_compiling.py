import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from numba.core import caching

from sightgraph.embed._simd import from_table, load, store, to_table, zeros
from sightgraph.embed.jit import kernel

TRAIN = """
import hashlib
import numpy as np
from sightgraph.embed import _translation_kernels
from sightgraph.embed.config import Node2vecConfig, TranslationConfig
from sightgraph.embed.node2vec import Subgraph, train_node2vec
from sightgraph.embed.translation import train_translation

triples = np.random.default_rng(0).integers(0, [30, 2, 30], (200, 3))
a = train_translation("transd", triples, np.arange(30) % 3, 2, TranslationConfig(), 0).vectors.entities
b, = train_node2vec([Subgraph(30, triples[:, ::2], np.ones(200))], Node2vecConfig(), 0)
print(hashlib.sha256(a.tobytes() + b.tobytes()).hexdigest())
print(len(_translation_kernels.train_pairs.stats.cache_hits))
"""


def arithmetic(table):
    a, b = load(table, 0), load(table, 1)
    store(table, 2, (a @ b) * a - 0.5 * b + zeros(table))


def test_a_fresh_compilation_and_the_cache_give_the_same_vectors(tmp_path):
    def run(hash_seed):
        env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "PYTHONHASHSEED": hash_seed}
        return subprocess.check_output([sys.executable, "-c", TRAIN], env=env, text=True).split()

    digest, hits = run("1")
    assert hits == "0"
    assert run("2") == [digest, "1"]


def test_vector_arithmetic_compiles_to_simd_even_without_a_cache_folder(monkeypatch):
    def read_only(self):
        raise PermissionError

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", read_only)
    compiled = kernel(arithmetic)
    a, b, _ = values = np.random.default_rng(0).standard_normal((3, 50), np.float32)
    table = to_table(values)
    compiled(table)
    np.testing.assert_allclose(from_table(table, 50)[2], (a @ b) * a - 0.5 * b, atol=1e-4)
    assert table.ctypes.data % 64 == 0
    assert not table["values"][:, 50:].any()
    assert "<64 x float>" in compiled.inspect_llvm(compiled.signatures[0])


def test_kernels_are_right_on_a_processor_with_only_the_baseline_instructions(tmp_path):
    folder = Path(__file__).parent
    call = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    env = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "NUMBA_CACHE_DIR": str(tmp_path)}
    subprocess.run(
        [*call, *(folder / f"test_{name}.py" for name in ("gradients", "ranking", "negatives", "walks"))],
        env=env,
        check=True,
    )
