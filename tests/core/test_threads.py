import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import get_ident

import scipy.linalg  # noqa: F401
from threadpoolctl import threadpool_info, threadpool_limits

from sightgraph.core.threads import in_order, on_one_core, prefetched, serial_blas, thread_count


def blas_threads():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


def test_overlapping_maps_keep_their_order_and_give_the_blas_its_threads_back():
    with threadpool_limits(2, "blas"):
        before, one, other = blas_threads(), in_order(abs, range(0, -50, -1)), in_order(abs, range(50))
        assert (next(one), next(other)) == (0, 0)
        assert list(one) == list(range(1, 50))
        assert blas_threads() <= {1}
        other.close()
        assert blas_threads() == before


def test_any_thread_may_limit_the_blas_while_another_has_set_its_threads():
    def inside():
        with serial_blas():
            return blas_threads()

    with threadpool_limits(2, "blas"), ThreadPoolExecutor(1) as pool:
        before = blas_threads()
        assert pool.submit(inside).result() <= {1}
        assert blas_threads() == before


def test_work_on_one_core_stays_on_its_thread_and_leaves_other_threads_their_cores():
    cores = thread_count(None)
    with on_one_core(), ThreadPoolExecutor(1) as pool:
        assert set(in_order(lambda _: get_ident(), range(9))) == {get_ident()}
        assert set(prefetched((get_ident() for _ in range(9)), 2)) == {get_ident()}
        assert (thread_count(None), pool.submit(thread_count, None).result()) == (1, cores)
    assert thread_count(None) == cores


def test_a_blas_that_is_loaded_after_the_first_limit_is_limited_too():
    program = """
import numpy
from threadpoolctl import threadpool_info, threadpool_limits
from sightgraph.core.threads import serial_blas
with serial_blas():
    pass
import scipy.special
with threadpool_limits(2, "blas"), serial_blas():
    print({each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"} - {1})
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
