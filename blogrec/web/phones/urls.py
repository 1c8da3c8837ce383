from django.urls import URLPattern, URLResolver

urlpatterns: list[URLPattern | URLResolver] = []
# Under /api/v1/.
api_patterns: list[URLPattern | URLResolver] = []
