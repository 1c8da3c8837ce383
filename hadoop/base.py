from functools import cached_property

from mrjob.job import MRJob

from hadoop.blocks import BlockProtocol
from hadoop.parts import PartProtocol

COUNTER_GROUP = "blogrec"
LINES_COUNTER = "result lines"


class BlockJob(MRJob):
    """Reads and shuffles blocks, writes part lines, and counts them so that losses show."""

    INPUT_PROTOCOL = BlockProtocol
    INTERNAL_PROTOCOL = BlockProtocol

    def configure_args(self) -> None:
        super().configure_args()
        self.add_passthru_arg("--threads", type=int, default=1, help="threads in one task")
        self.add_passthru_arg("--partitions", type=int, default=1, help="keys to reduce by")

    @cached_property
    def _results(self) -> PartProtocol:
        return PartProtocol()

    def output_protocol(self) -> PartProtocol:
        return self._results

    def execute(self) -> None:
        super().execute()
        if self._results.lines_written:
            self.increment_counter(COUNTER_GROUP, LINES_COUNTER, self._results.lines_written)
