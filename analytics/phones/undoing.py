"""Taking an imported phone log back."""

from django.db import transaction

from analytics.logs.files import remove_on_commit, sole_import
from analytics.phones.models import JOB, PhoneLog, logs_folder
from analytics.phones.records import fingerprints_path
from blogrec.core.actions import request_run


def take_back(log: PhoneLog) -> None:
    with sole_import(logs_folder()), transaction.atomic():
        shards = [logs_folder() / name for name in log.shards]
        log.delete()
        request_run(JOB)
        remove_on_commit([*shards, *map(fingerprints_path, shards)])
