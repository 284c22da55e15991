"""The checkpoint file: NumPy arrays and one JSON document in a ZIP, whose checksums show damage."""

import io
import json
import zipfile
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.lib.recfunctions import repack_fields

from neatcore.evolution.state import NICHE
from neatcore.genome.population import LINK

VERSION = 1
# Records are stored without their padding, which holds stray memory.
_ALIGNED = {repack_fields(dtype): dtype for dtype in (LINK, NICHE)}


class CheckpointError(ValueError):
    """A checkpoint is damaged, or does not belong to the run."""


def pack(arrays: Mapping[str, np.ndarray], facts: Mapping[str, Any]) -> bytes:
    document = json.dumps({"version": VERSION, **facts}, allow_nan=False).encode()
    file = io.BytesIO()
    packed = {name: repack_fields(array) for name, array in arrays.items()}
    np.savez(file, allow_pickle=False, facts=np.frombuffer(document, np.uint8), **packed)
    return file.getvalue()


def unpack(data: bytes) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # Whole members are read first, so that the checksum is seen before any parser runs.
            arrays = {
                name.removesuffix(".npy"): np.load(io.BytesIO(archive.read(name)))
                for name in archive.namelist()
            }
        facts = json.loads(arrays.pop("facts").tobytes())
    except Exception as error:  # Damage surfaces as any of a dozen types.
        raise CheckpointError(f"The checkpoint is damaged: {error}") from error
    for name, array in arrays.items():
        arrays[name] = array.astype(_ALIGNED.get(array.dtype, array.dtype), copy=False)
    if facts.get("version") != VERSION:
        raise CheckpointError(
            f"The checkpoint has format {facts.get('version')}, and this engine reads {VERSION}."
        )
    return arrays, facts
