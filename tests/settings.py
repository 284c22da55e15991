"""The lab's settings, kept away from the data and the servers of whoever runs the tests."""

import os
import tempfile

_folder = tempfile.TemporaryDirectory(prefix="neatlab-tests-")
for name in [name for name in os.environ if name.startswith("NEATLAB_")]:
    del os.environ[name]
os.environ.update(
    NEATLAB_DATA_DIR=_folder.name,
    DATABASE_URL=os.environ.get("TEST_DATABASE_URL", ""),
    REDIS_URL="",
)

from webapp.site.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
