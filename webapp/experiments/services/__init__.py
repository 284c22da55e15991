"""Every write to an experiment. Pages and the API call these after applying the access rule.

A spec that cannot run raises the engine's `SpecError`. Anything else that is refused, such as a
limit or a run in the wrong state, raises Django's `ValidationError` with a message for the user.
"""

from webapp.experiments.services.annotating import annotate
from webapp.experiments.services.control import cancel, delete, pause, resume, retry
from webapp.experiments.services.launching import add_seeds, clone, launch, reproduce
from webapp.experiments.services.lineage import extend, fork
from webapp.experiments.services.permitted import TABLE_TASK, check_spec

__all__ = [
    "TABLE_TASK",
    "add_seeds",
    "annotate",
    "cancel",
    "check_spec",
    "clone",
    "delete",
    "extend",
    "fork",
    "launch",
    "pause",
    "reproduce",
    "resume",
    "retry",
]
