from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from genekin.base.memo import cached_property


def test_threads_neither_wait_for_each_other_nor_get_different_results():
    inside = Barrier(3, timeout=10)

    class Species:
        @cached_property
        def assays(self):
            inside.wait()
            return {}

    human, yeast = Species(), Species()
    with ThreadPoolExecutor(3) as pool:
        first, second, other = pool.map(lambda one: one.assays, [human, human, yeast])
    assert first is second is human.assays
    assert other is not first
