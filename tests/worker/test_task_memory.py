import os

import pytest

from blogrec.core.registry import Stage
from worker.task_memory import estimate


@pytest.mark.parametrize(
    ("megabytes", "fields", "asked"),
    [
        ([1], {}, 2048),
        ([1], {"memory_mb": 3000}, 4096),
        ([100, 100], {"single_task": True}, 3072),
        ([100, 100], {"partitions": 4}, 2048),
        ([50] * 40, {"whole_files": True}, 2048),
        ([5000], {}, 4096),
    ],
)
def test_a_task_asks_for_more_as_its_share_of_the_input_grows(tmp_path, megabytes, fields, asked):
    for number, size in enumerate(megabytes):
        (file := tmp_path / str(number)).touch()
        os.truncate(file, size * 2**20)
    assert estimate(Stage("any", "", [tmp_path], **fields)) == asked
