"""Settings for gunicorn that its command line can't give."""

from gunicorn.http import message

# The longest search takes 12 kB in an address, and 20 kB in the sign-in link that leads back to
# it. gunicorn offers only 8 kB or no limit at all, so its ceiling is raised.
limit_request_line = message.MAX_REQUEST_LINE = 64 * 1024
