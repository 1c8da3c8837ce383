"""Settings for gunicorn that its command line can't give."""

import os

from gunicorn.http import message

# The longest search takes 12 kB in an address, and 20 kB in the sign-in link that leads back to
# it. gunicorn offers only 8 kB or no limit at all, so its ceiling is raised.
limit_request_line = message.MAX_REQUEST_LINE = 64 * 1024

# Workers signal that they are alive through a file. In memory, it can be made on a full disk.
worker_tmp_dir = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
