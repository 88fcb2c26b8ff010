import threading

import pytest

from genekin.base.kernels import shared_out


def test_work_is_shared_out_and_comes_back_in_order(monkeypatch):
    monkeypatch.setenv("GENEKIN_THREADS", "2")
    both = threading.Barrier(2, timeout=10)

    def square(number):
        if number < 2:
            both.wait()
        return number**2

    assert shared_out(square, range(50)) == [number**2 for number in range(50)]
    assert shared_out(square, []) == []


@pytest.mark.parametrize("bad", [0, 1, 9])
def test_an_error_on_any_thread_reaches_the_caller(bad):
    with pytest.raises(ZeroDivisionError):
        shared_out(lambda number: 1 / (number - bad), range(10))
