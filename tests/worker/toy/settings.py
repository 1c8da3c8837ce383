from blogrec.settings import *  # noqa: F403
from blogrec.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "tests.worker.toy"]
