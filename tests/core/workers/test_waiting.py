import signal
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor

import pytest

from core.workers.waiting import as_finished
from tests.support.programs import wait_until


def test_jobs_come_in_the_order_that_they_end():
    first, second = Future(), Future()
    second.set_result(2)
    jobs = as_finished([first, second])
    assert next(jobs) is second
    first.set_result(1)
    assert list(jobs) == [first]


@pytest.mark.posix
def test_an_interrupt_that_lands_on_another_thread_ends_the_wait():
    noticed, main = threading.Event(), threading.get_ident()

    def job():
        wait_until(lambda: sys._current_frames()[main].f_code is as_finished.__code__)
        signal.pthread_kill(threading.get_ident(), signal.SIGINT)
        return noticed.wait(20)

    with ThreadPoolExecutor(1) as executor:
        running = executor.submit(job)
        with pytest.raises(KeyboardInterrupt):
            next(as_finished([running]))
        noticed.set()
    assert running.result()
