import os
import subprocess
import sys

SCRIPT = """
import sys, django
django.setup()
print("scipy" in sys.modules)
import blogrec.urls
print("polars" in sys.modules)
"""


def test_commands_start_without_scipy_and_pages_without_polars(settings, tmp_path):
    variables = {"DJANGO_SETTINGS_MODULE": "blogrec.settings", "BLOGREC_HOME": str(tmp_path)}
    command = [sys.executable, "-c", SCRIPT]
    output = subprocess.check_output(command, cwd=settings.CODE_ROOT, env=os.environ | variables)
    assert output.split() == [b"False", b"False"]
