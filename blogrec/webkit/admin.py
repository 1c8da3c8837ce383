from django.contrib import admin

from blogrec.webkit.guards import rate_limited

# The admin site's own form checks the same passwords, so it shares the allowance.
admin.site.login = rate_limited("sign-in")(admin.site.login)  # type: ignore[method-assign, assignment]
