"""How much memory a stage's tasks ask of YARN, which kills those that take more."""

import math

from blogrec.core.models import Run
from blogrec.core.registry import Stage, files_under
from hadoop.base import COUNTER_GROUP

# Among a stage's counters, once its tasks have outgrown the estimate.
RAISED_COUNTER = "task memory raised to (MB)"
# Streaming's JVM shares the container with Python.
_JVM_MB = 768
# A kernel's arrays, against the text of the blocks that they are made from.
_TIMES_INPUT = 4
# Past this an input is likelier to be streamed or sampled than held.
_MOST_FOR_INPUT_MB = 2048
_STEP_MB = 1024


def estimate(stage: Stage) -> int:
    sizes = [file.stat().st_size for file in stage.input_files()]
    held = max(sizes) if stage.whole_files else sum(sizes) / max(stage.partitions, 1)
    shipped = sum(f.stat().st_size for path in stage.shipped.values() for f in files_under(path))
    for_input = min((_TIMES_INPUT * held + shipped) / 2**20, _MOST_FOR_INPUT_MB)
    return math.ceil((_JVM_MB + stage.memory_mb + for_input) / _STEP_MB) * _STEP_MB


def raised_before(job: str, stage: Stage) -> int:
    runs = Run.objects.filter(job=job, runner="hadoop", counters__has_key=stage.name)
    # Not the rows themselves: MySQL would sort them with their JSON.
    last = runs.order_by("-pk").values_list("pk", flat=True).first()
    if last is None:
        return 0
    steps = Run.objects.get(pk=last).counters[stage.name]
    return int(steps[-1].get(COUNTER_GROUP, {}).get(RAISED_COUNTER, 0))


def jobconf(megabytes: int) -> dict[str, object]:
    """Left alone, the JVM would take 80% of the container for its heap."""
    heap = megabytes // 4
    # YARN limits address space too, of which a JVM reserves 1.2 GB for classes and code.
    options = f"-Xmx{heap}m -XX:CompressedClassSpaceSize=128m -XX:ReservedCodeCacheSize=64m"
    return {
        "mapreduce.map.memory.mb": megabytes,
        "mapreduce.reduce.memory.mb": megabytes,
        "mapreduce.map.java.opts": options,
        "mapreduce.reduce.java.opts": options,
        "mapreduce.task.io.sort.mb": min(heap // 5, 100),
        # Blocks are long lines, which the JVM copies several times on their way to Python.
        "mapreduce.reduce.shuffle.input.buffer.percent": 0.3,
    }
