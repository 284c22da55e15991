"""A spec as a TOML file, and one with every setting spelt out, so that it runs again alike."""

import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import tomli_w

from neatcore.spec import ResolvedVariant, Spec
from neatcore.version import __version__

ORIGIN = "origin"
"""The key that names the checkpoint from which a forked run carries on."""


def read_spec_file(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise ValueError(f"{path} is not valid TOML: {error}.") from None


def resolved_toml(spec: Spec, variants: Sequence[ResolvedVariant], origin: str = "") -> str:
    """What all variants share is written once; a sweep becomes the variants that it stood for."""
    settings = [variant.settings.model_dump(mode="json") for variant in variants]
    options = [variant.options for variant in variants]
    shared_settings, shared_options = shared(settings), shared(options)
    document = {
        "name": spec.name,
        "task": spec.task,
        "runs": spec.runs,
        "seed": spec.seed,
        "folds": spec.folds or "",
        ORIGIN: origin,
        "settings": _table(shared_settings),
        "options": _table(shared_options),
        "variants": [
            _without_blanks(
                name=variant.name[:200],
                method=variant.method,
                settings=_table(own_settings, without=shared_settings),
                options=_table(variant.options, without=shared_options),
            )
            for variant, own_settings in zip(variants, settings, strict=True)
        ],
    }
    heading = f"# Written by NEAT Lab {__version__}. Run it again with: neatlab run spec.toml\n\n"
    return heading + tomli_w.dumps(_without_blanks(**document))


def shared(tables: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """The entries on which all tables agree."""
    first, *others = tables
    return {key: value for key, value in first.items() if all(t.get(key) == value for t in others)}


def _table(values: Mapping[str, Any], without: Mapping[str, Any] = {}) -> dict[str, Any]:
    """TOML has no null, and leaving a key out would bring back its default."""
    return {key: "none" if v is None else v for key, v in values.items() if key not in without}


def _without_blanks(**entries: Any) -> dict[str, Any]:
    return {key: value for key, value in entries.items() if value not in ("", {})}
