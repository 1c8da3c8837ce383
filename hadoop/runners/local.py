"""mrjob's inline runner, able to spread a step's tasks over forked processes.

mrjob's own local runner starts an interpreter for each task, and imports every kernel again.
"""

import multiprocessing
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor, as_completed
from typing import Any

from mrjob.inline import InlineMRJobRunner

# Tasks are closures, which can't be pickled: the forks inherit them instead.
_tasks: list[Callable[[], None]] = []


def _run_task(number: int) -> None:
    _tasks[number]()


class ForkingRunner(InlineMRJobRunner):
    def __init__(self, processes: int, **options: Any) -> None:
        super().__init__(**options)
        self._processes = processes

    @staticmethod
    def abort() -> None:
        """Nothing runs outside this process group."""

    def _run_multiple(self, funcs: Iterable[Callable[[], None]], num_processes: Any = None) -> None:
        if self._processes == 1:
            super()._run_multiple(funcs)
            return
        # Even a lone task is forked: a kernel's threads, once started here, would break forking.
        _tasks[:] = funcs
        with ProcessPoolExecutor(self._processes, multiprocessing.get_context("fork")) as pool:
            try:
                for task in as_completed(pool.submit(_run_task, n) for n in range(len(_tasks))):
                    task.result()
            except BaseException:
                for process in multiprocessing.active_children():
                    process.kill()
                raise
