import scipy.linalg  # noqa: F401
from threadpoolctl import threadpool_info, threadpool_limits

from sightgraph.core.threads import in_order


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
