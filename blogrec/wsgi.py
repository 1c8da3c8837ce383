import gc
import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "blogrec.settings")
application = get_wsgi_application()
# A page makes thousands of objects that go with it, so looking for cycles every 700 is wasted.
gc.set_threshold(20_000)
