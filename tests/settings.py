"""The real settings, in a home that each test process makes for itself."""

import atexit
import os
import shutil
import tempfile

os.environ["BLOGREC_HOME"] = tempfile.mkdtemp(prefix="blogrec-tests-")
atexit.register(shutil.rmtree, os.environ["BLOGREC_HOME"], ignore_errors=True)

from blogrec.settings import *  # noqa: F403
from blogrec.settings import CACHES, DATABASES, HOME

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
RECOMMEND_TALLY_SECONDS = None
CACHES["default"]["KEY_PREFIX"] = HOME.name

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, as in production: threads and subprocesses must see the same database.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
