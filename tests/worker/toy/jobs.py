"""In a process started with these settings, only the job named by TOY_JOB is registered."""

import os

from blogrec.core.registry import JOBS, register
from tests.worker.toy.roll_up import RollUp

register(RollUp)
for name in JOBS.keys() - {os.environ.get("TOY_JOB", RollUp.name)}:
    del JOBS[name]
