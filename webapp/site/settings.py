"""Django and Celery settings. Everything that differs between labs comes from the environment.

docs/operations.md lists the variables.
"""

from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.utils.csp import CSP

from webapp.site import environment
from webapp.site.data_folder import data_folder, stored_secret

env = environ.Env()

PACKAGE_DIR = Path(__file__).resolve().parents[1]
# The wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent
DATA_DIR = data_folder()

DEBUG = env.bool("NEATLAB_DEBUG", False)
SECRET_KEY = env.str("NEATLAB_SECRET_KEY", "") or stored_secret(DATA_DIR)

# Addresses

LAB_URL = environment.address(
    "NEATLAB_URL", r"https?://[^/?#\s]+/?", "https://lab.example.org, with no path."
).rstrip("/")
BEHIND_TLS_PROXY = LAB_URL.startswith("https://")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("NEATLAB_ALLOWED_HOSTS", default=[])]
if LAB_URL:
    ALLOWED_HOSTS.append(urlsplit(LAB_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [LAB_URL]
if BEHIND_TLS_PROXY:
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # Both would bind hosts beyond the lab's own, which are not the lab's to decide for.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

# Application

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "ninja",  # Listed so that the API reference uses its own files and no CDN.
    "webapp.accounts",
    "webapp.datasets",
    "webapp.downloads",
    "webapp.experiments",
    "webapp.ui",
    "webapp.workers",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "webapp.accounts.middleware.SignInRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "webapp.site.urls"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True  # Served from where they are installed: there is no collectstatic.

LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = environment.time_zone("NEATLAB_TIME_ZONE")

# People

AUTH_USER_MODEL = "accounts.User"
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "/"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{check}Validator"}
    for check in ("MinimumLength", "CommonPassword", "NumericPassword", "UserAttributeSimilarity")
]

# A class shares one address, so one student's typing mistakes must not lock out the rest.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"

SECURE_CSP = {
    "default-src": [CSP.SELF],
    # Plotly writes styles inline, and saves a chart through data: and blob: images.
    "style-src": [CSP.SELF, CSP.UNSAFE_INLINE],
    "img-src": [CSP.SELF, "data:", "blob:"],
    "object-src": [CSP.NONE],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
}

# Database

SQLITE = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "neatlab.sqlite3"}
DATABASE_URL = environment.address(
    "DATABASE_URL", r"(postgres|postgresql|sqlite)://.*", "postgres://user:password@host/database"
)
DATABASE: dict[str, Any] = env.db_url_config(DATABASE_URL) if DATABASE_URL else SQLITE
if DATABASE["ENGINE"] == SQLITE["ENGINE"]:
    DATABASE_OPTIONS = {
        "timeout": 30,
        # A deferred transaction that reads and then writes fails at once if another has written.
        "transaction_mode": "IMMEDIATE",
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; "
        "PRAGMA journal_size_limit=67108864",
    }
else:
    DATABASE_OPTIONS = {
        "connect_timeout": 5,
        # A worker that freezes or vanishes inside a transaction must not keep its rows locked,
        "options": "-c idle_in_transaction_session_timeout=15s -c tcp_keepalives_idle=10 "
        "-c tcp_keepalives_interval=2 -c tcp_keepalives_count=5",
        # and a server that vanishes must not keep a worker waiting.
        "keepalives_idle": 10,
        "keepalives_interval": 2,
        "keepalives_count": 5,
    }
DATABASES = {
    "default": {
        **DATABASE,
        "OPTIONS": DATABASE_OPTIONS | DATABASE.get("OPTIONS", {}),
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": True,
    }
}

# Jobs. The database is the truth, and a message only says "work on run N".

REDIS_URL = environment.address("REDIS_URL", r"redis(s|\+socket)?://.*", "redis://:password@host")
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
if REDIS_URL:
    CELERY_BROKER_URL = REDIS_URL
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "socket_timeout": 5,
        "socket_connect_timeout": 2,
        "max_retries": 0,  # A page must not wait for a broker that is away.
        # With it, a worker whose acknowledgement meets a restart of Redis never takes another run.
        "ack_emulation": False,
    }
else:
    CELERY_BROKER_URL = "filesystem://localhost"
    CELERY_BROKER_TRANSPORT = "webapp.workers.folder_broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"folder": str(DATA_DIR / "broker")}
CELERY_TASK_DEFAULT_QUEUE = "neatlab"
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False  # A message that is lost is sent again: see workers/recovery.py.
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False

# Seconds that a run evolves between checkpoints, after which it may give way to another.
SLICE_SECONDS = environment.seconds("NEATLAB_SLICE_SECONDS", 2.0)
# Seconds of silence after which a worker counts as dead and its run goes to another.
LEASE_SECONDS = environment.seconds("NEATLAB_LEASE_SECONDS", 15.0)
# Seconds that one generation may take before its run fails as hung.
GENERATION_DEADLINE_SECONDS = environment.seconds("NEATLAB_GENERATION_DEADLINE_SECONDS", 300.0)

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(message)s", "datefmt": "%Y-%m-%d %H:%M:%S"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "webapp": {"level": "INFO"},
        "django": {"handlers": [], "level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
