import tempfile
from pathlib import Path

from analytics.phones.generating import generate_phone_log
from analytics.phones.importing import import_phone_log


def add_content() -> None:
    with tempfile.TemporaryDirectory() as folder:
        generate_phone_log(path := Path(folder, "generated-demo.log"), size=2_000_000, seed=2021)
        import_phone_log(path)
