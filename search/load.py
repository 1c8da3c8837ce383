import base64
from collections.abc import Iterator

import orjson
from django.db import transaction

from blogrec.core.bulk import batches, insert_rows
from blogrec.core.models import Run
from blogrec.core.progress import progress
from blogrec.core.registry import Workspace
from hadoop.parts import read_parts
from hadoop.search_index import DICTIONARY_FILE
from search import delta
from search.export import STAGE, STAMPS_FILE
from search.meaning import signs
from search.models import Index, IndexRow

_ROWS_PER_TRANSACTION = 500


def load_index(run: Run, workspace: Workspace) -> int:
    totals = {}

    def rows() -> Iterator[tuple[str, bytes]]:
        for name, value in progress(read_parts(workspace.output(STAGE)), "Loading", unit="row"):
            if name == "totals":
                totals.update(value)
            elif isinstance(value, str):
                yield name, base64.b64decode(value)
            else:
                yield name, orjson.dumps(value)

    stored = 0
    for batch in batches(rows(), _ROWS_PER_TRANSACTION):
        with transaction.atomic():
            insert_rows(IndexRow, ["name", "data"], batch, {"run_id": run.pk})
        stored += len(batch)
    index = Index.objects.create(
        run=run.pk,
        post_count=run.records_in,
        dictionary=orjson.loads((workspace.input / "dictionary" / DICTIONARY_FILE).read_bytes()),
        stamps=(workspace.input / STAMPS_FILE).read_bytes(),
        bits=run.details["bits"],
        analyzer=run.details["analyzer"],
        **totals,
    )
    signs.write(index)
    # Before the switch, so that what was edited during the run does not drop out of search.
    delta.catch_up(index)
    return stored
