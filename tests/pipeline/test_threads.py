"""A program that calls the reader has not set NumPy's threads as the command line does."""

from threadpoolctl import threadpool_info, threadpool_limits

from reader import api


def numpy_threads():
    return {pool["num_threads"] for pool in threadpool_info() if "numpy" in pool["filepath"]}


def test_reading_uses_one_thread_and_gives_the_others_back(office, paper):
    office.scan(paper.pixels, "page")
    during = set()
    with threadpool_limits(2):
        api.read(office.scans, office.form, office.out, progress=lambda *_: during.update(numpy_threads()))
        assert (during, numpy_threads()) == ({1}, {2})
