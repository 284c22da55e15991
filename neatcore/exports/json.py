"""The champion file: the versioned JSON from which every other format can be made."""

from pathlib import Path

from pydantic import ValidationError

from neatcore.champion import Champion


def to_json(champion: Champion) -> str:
    return champion.model_dump_json(indent=2) + "\n"


def read_champion(path: Path) -> Champion:
    """Raises a ValueError that names the file and the first thing wrong with it."""
    try:
        return Champion.model_validate_json(path.read_bytes())
    except ValidationError as error:
        problems = {".".join(map(str, item["loc"])): item for item in error.errors()}
    if "version" in problems and "format" not in problems:
        raise ValueError(
            f"{path} has version {problems['version']['input']!r:.20} of the champion format, "
            "which this NEAT Lab cannot read. Upgrade NEAT Lab."
        )
    place, problem = next(iter(problems.items()))
    cause = problem["msg"].removeprefix("Value error, ")
    raise ValueError(f"{path} is not a champion file. {f'{place}: ' * bool(place)}{cause}.")
