"""Which of our ES modules a module needs. A browser would find out one level at a time."""

import posixpath
import re
from functools import cache
from pathlib import Path

from django.contrib.staticfiles import finders

IMPORT = re.compile(r'^import .*"(\.\.?/[^"]+)";$', re.MULTILINE)


@cache
def imported_by(module: str) -> tuple[str, ...]:
    """The static paths of all that `module` imports, directly or not."""
    found = [module]
    for importer in found:
        for relative in IMPORT.findall(Path(str(finders.find(importer))).read_text("utf-8")):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(importer), relative))
            if path not in found:
                found.append(path)
    return tuple(found[1:])
