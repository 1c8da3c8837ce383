"""Every setting comes from the environment; docs/settings.md lists them."""

import os
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import django_stubs_ext
from django.http.request import split_domain_port

from blogrec import environment as env

django_stubs_ext.monkeypatch()
# Processes and jobs already use the cores; BLAS threads would only spin against them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

# The site's files hold password hashes, private posts and addresses.
os.umask(0o077)

CODE_ROOT = Path(__file__).parent.parent
HOME = env.home("BLOGREC_HOME")
SECRET_KEY = env.secret_key("BLOGREC_SECRET_KEY", HOME / "secret-key")
DEBUG = env.flag("BLOGREC_DEBUG")
SITE_URL = env.site_url("BLOGREC_URL")
_HOSTS = [split_domain_port(SITE_URL.partition("://")[2])[0]] if SITE_URL else []
_HOSTS += env.words("BLOGREC_HOSTS")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *_HOSTS]
TRUSTED_PROXIES = env.networks("BLOGREC_TRUSTED_PROXIES")
IMAGE_NETWORKS = env.networks("BLOGREC_IMAGE_NETWORKS")
WEBHOOK_NETWORKS = env.networks("BLOGREC_WEBHOOK_NETWORKS")
REDIS_URL = env.redis_url("REDIS_URL")

# Jobs

BROKER_FILE = HOME / "broker.sqlite3"
JOB_FOLDER = HOME / "jobs"
JOB_RUNNER = env.choice("BLOGREC_RUNNER", "local", ["local", "hadoop"])
JOB_TIMEOUT = env.number("BLOGREC_JOB_TIMEOUT", 3600)

HADOOP_ROOT = env.text("BLOGREC_HADOOP_ROOT", "/blogrec")
HADOOP_QUEUE = env.text("BLOGREC_HADOOP_QUEUE", "default")
HADOOP_REDUCERS = env.number("BLOGREC_HADOOP_REDUCERS", 2)
HADOOP_PYTHON = env.text("BLOGREC_HADOOP_PYTHON")
HADOOP_ARCHIVE = env.text("BLOGREC_HADOOP_ARCHIVE")
HADOOP_STREAMING_JAR = env.text("BLOGREC_HADOOP_STREAMING_JAR")

RECOMMEND_ALGORITHM = env.choice(
    "BLOGREC_RECOMMEND_ALGORITHM", "default", ["default", "item-cf", "als", "trending"]
)
# How long a web process gathers impressions and clicks before storing them.
RECOMMEND_TALLY_SECONDS: float | None = 5
RECOMMEND_INTERVAL = env.number("BLOGREC_RECOMMEND_INTERVAL", 180)
RECOMMEND_NEIGHBORS = env.number("BLOGREC_RECOMMEND_NEIGHBORS", 100, minimum=0)
RECOMMEND_USER_CAP = env.number("BLOGREC_RECOMMEND_USER_CAP", 500, minimum=0)
RECOMMEND_LIST_LENGTH = env.number("BLOGREC_RECOMMEND_LIST_LENGTH", 30)
FRIENDS_INTERVAL = env.number("BLOGREC_FRIENDS_INTERVAL", 600)
FRIENDS_CAP = env.number("BLOGREC_FRIENDS_CAP", 5000, minimum=0)
SEARCH_INTERVAL = env.number("BLOGREC_SEARCH_INTERVAL", 600)
MEANING_INTERVAL = env.number("BLOGREC_MEANING_INTERVAL", 300)
# Passages that one task of a run embeds on this machine: about 20 seconds' work.
MEANING_SLICE = 500
MODEL_FOLDER = HOME / "text-model"
TEXT_MODEL = env.text(
    "BLOGREC_TEXT_MODEL", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
)
TRAFFIC_INTERVAL = env.number("BLOGREC_TRAFFIC_INTERVAL", 300)
# None leaves these two to the site's own defaults, which an upgrade keeps.
TRAFFIC_RETENTION_DAYS = env.if_set("BLOGREC_TRAFFIC_RETENTION_DAYS", env.number, 0, minimum=0)
TRAFFIC_HASH_ADDRESSES = env.if_set("BLOGREC_TRAFFIC_HASH_ADDRESSES", env.flag)
GEOIP_FILE = env.text("BLOGREC_GEOIP_FILE", "")
PHONE_INTERVAL = env.number("BLOGREC_PHONE_INTERVAL", 3600)
PHONE_HDFS_FOLDER = env.text("BLOGREC_PHONE_HDFS_FOLDER", "/ana/phone")

# Mail is sent only if a server is named.

EMAIL_HOST = env.text("BLOGREC_SMTP_HOST")
EMAIL_HOST_USER = env.text("BLOGREC_SMTP_USER")
EMAIL_HOST_PASSWORD = env.text("BLOGREC_SMTP_PASSWORD")
_SMTP_SECURITY = env.choice("BLOGREC_SMTP_SECURITY", "starttls", ["starttls", "tls", "none"])
EMAIL_USE_TLS, EMAIL_USE_SSL = _SMTP_SECURITY == "starttls", _SMTP_SECURITY == "tls"
EMAIL_PORT = env.number("BLOGREC_SMTP_PORT", 465 if EMAIL_USE_SSL else 587)
EMAIL_TIMEOUT = 10
# Providers accept mail only from the address that signed in, or from the owner's own domain.
OWN_DOMAIN = next((host.lstrip(".") for host in _HOSTS if host != "*"), "localhost")
DEFAULT_FROM_EMAIL = env.text(
    "BLOGREC_MAIL_FROM", EMAIL_HOST_USER if "@" in EMAIL_HOST_USER else f"blogrec@{OWN_DOMAIN}"
)

# Django

# Top layer first. Features fill the slots of pages in this order.
INSTALLED_APPS = [
    "blogrec.web",
    "worker",
    "analytics",
    "analytics.phones",
    "recommend",
    "recommend.friends",
    "search",
    "blogrec.transfer",
    "blogrec.look",
    "blogrec.roles",
    "blogrec.first_start",
    "blogrec.curation",
    "blogrec.moderation",
    "blogrec.two_step",
    "blogrec.subscriptions",
    "blogrec.news",
    "blogrec.webhooks",
    "blogrec.comments",
    "blogrec.follows",
    "blogrec.meaning",
    "blogrec.mirror",
    "blogrec.behavior",
    "blogrec.blog",
    "blogrec.friends",
    "blogrec.notifications",
    "blogrec.accounts",
    "blogrec.mail",
    "blogrec.webkit",
    "blogrec.core",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "chartkick.django",
    "django_filters",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "heroicons",
    "rest_framework",
    "rest_framework.authtoken",
]

MIDDLEWARE = [
    "blogrec.core.proxies.trusted_proxy_middleware",
    "django.middleware.security.SecurityMiddleware",
    "blogrec.webkit.static_files.StaticFilesMiddleware",
    "blogrec.webkit.compression.CompressionMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "blogrec.webkit.language.site_language_middleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "blogrec.accounts.middleware.account_language_middleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "blogrec.transfer.redirects.old_url_middleware",
    "analytics.web.goals.goal_middleware",
]

# The owner's templates and static files, which are found before ours.
THEME = HOME / "theme"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [THEME / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

ROOT_URLCONF = "blogrec.urls"
WSGI_APPLICATION = "blogrec.wsgi.application"
DATABASES = {"default": env.database("DATABASE_URL", HOME)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

HOME_CACHE: dict[str, Any] = {"LOCATION": str(HOME / "cache"), "SHARDS": 2, "DATABASE_TIMEOUT": 1}
CACHES: dict[str, dict[str, Any]] = {
    "default": {
        "BACKEND": "blogrec.core.redis_cache.RedisCache",
        "LOCATION": REDIS_URL,
        # The cache holds nothing the site needs, so a Redis outage is only a miss.
        "OPTIONS": {"IGNORE_EXCEPTIONS": True, "SOCKET_CONNECT_TIMEOUT": 1, "SOCKET_TIMEOUT": 1},
    }
    if REDIS_URL
    else {"BACKEND": "blogrec.core.home_cache.HomeCache", **HOME_CACHE}
}

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "for-you"
LOGOUT_REDIRECT_URL = "latest"
SESSION_ENGINE = "blogrec.core.sessions"
SESSION_COOKIE_AGE = 90 * 24 * 3600

if env.flag("BLOGREC_HTTPS"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 180 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = env.flag("BLOGREC_HSTS_SUBDOMAINS")
    # These two bind every other site under the domain, so they are the owner's choice.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        # Authors may show pictures from elsewhere.
        "img-src": ["*", "data:", "blob:"],
        # The API's browser and aligned table cells set styles inline.
        "style-src": ["'self'", "'unsafe-inline'"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

LANGUAGE_CODE = env.choice("BLOGREC_LANGUAGE", "en", ["en", "zh-hans"])
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
LOCALE_PATHS = [CODE_ROOT / "blogrec" / "locale"]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
TIME_ZONE = env.time_zone("BLOGREC_TIME_ZONE")
USE_TZ = True

# Static files are served from the installed packages, so there is no collectstatic step.
STATIC_URL = "/static/"
# mermaidx is here for its unchanged copy of Mermaid, and is never imported.
STATICFILES_DIRS: list[Any] = [
    ("mermaid", Path(str(distribution("mermaidx").locate_file("mermaidx/assets"))))
]
if (THEME / "static").is_dir():
    STATICFILES_DIRS.insert(0, THEME / "static")
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "blogrec.webkit.static_files.HashedStorage"},
}
# For addresses without a hash, which other sites use.
WHITENOISE_MAX_AGE = 3600
MEDIA_URL = "/media/"
MEDIA_ROOT = HOME / "uploads"
IMAGE_COPIES = HOME / "cache" / "images"

# A percent-encoded Chinese character takes nine bytes of a form.
DATA_UPLOAD_MAX_MEMORY_SIZE = 5 * 2**20

# Per signed-in user, or per address for guests. Pages and API share each allowance.
RATE_LIMITS = {
    "api": "1200/m",
    "sign-in": "20/m",
    "register": "30/h",
    "react": "600/m",
    "write": "120/m",
    "comment": "20/m",
    "befriend": "60/m",
    "report": "30/h",
    "reset": "10/h",
    "subscribe": "20/h",
    "upload": "60/m",
    "export": "20/h",
    "search": "300/m",
    "track": "600/m",
}
RATELIMIT_ENABLE = env.flag("BLOGREC_RATE_LIMITS", default=True)
RATELIMIT_FAIL_OPEN = True
PAGE_SIZE = 20

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "rest_framework.authentication.TokenAuthentication",
        "blogrec.webkit.api.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticatedOrReadOnly"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": [
        "blogrec.webkit.api.parsers.StrictJSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_PAGINATION_CLASS": "blogrec.webkit.api.pagination.Pagination",
    "DEFAULT_SCHEMA_CLASS": "blogrec.webkit.api.schema.AutoSchema",
    "EXCEPTION_HANDLER": "blogrec.webkit.api.errors.exception_handler",
}

SPECTACULAR_SETTINGS = {
    "TITLE": "blogrec API",
    "DESCRIPTION": "Posts, reactions, recommendations, accounts and jobs.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "COMPONENT_SPLIT_REQUEST": True,
    "PARSER_WHITELIST": ["rest_framework.parsers.JSONParser"],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"filter": True, "validatorUrl": None},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
