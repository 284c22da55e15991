"""Pictures of an episode, drawn by the environment itself."""

import base64
import io
import logging
import os
from collections.abc import Sequence
from functools import cache
from typing import Any

from gymnasium.envs.registration import EnvSpec
from joblib.externals.loky import ProcessPoolExecutor
from PIL import Image

from neatcore.tasks.gym.spaces import make

MOST_FRAMES = 300
LARGEST = (600, 400)  # pixels
SECONDS_ALLOWED = 120
IDLE_SECONDS = 30

logger = logging.getLogger(__name__)


def film(spec: EnvSpec, seed: int, actions: Sequence[Any]) -> dict[str, Any]:
    """`frames` as data URLs, one for every `stride` steps."""
    stride = -(-len(actions) // MOST_FRAMES)
    studio = _studio()
    try:
        frames = studio.submit(_draw, spec, seed, actions, stride).result(SECONDS_ALLOWED)
    except Exception as error:  # The traces are still worth showing without pictures.
        logger.warning("%s could not be drawn: %r", spec.id, error)
        _studio.cache_clear()
        studio.shutdown(kill_workers=True)
        frames = []
    return {"frames": frames, "stride": stride}


@cache
def _studio() -> ProcessPoolExecutor:
    """SDL is not safe in a web server's threads, so it gets a process, which ends when idle."""
    return ProcessPoolExecutor(1, timeout=IDLE_SECONDS)


def _draw(spec: EnvSpec, seed: int, actions: Sequence[Any], stride: int) -> list[str]:
    os.environ.update(
        SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1"
    )
    frames = []
    with make(spec, len(actions), render_mode="rgb_array") as environment:
        environment.reset(seed=seed)
        for step, action in enumerate(actions):
            if step % stride == 0:
                frames.append(_data_url(environment.render()))
            environment.step(action)
        frames.append(_data_url(environment.render()))
    return frames


def _data_url(pixels: Any) -> str:
    picture, file = Image.fromarray(pixels), io.BytesIO()
    picture.thumbnail(LARGEST)
    picture.save(file, "webp", lossless=True, method=1, quality=10)
    return "data:image/webp;base64," + base64.b64encode(file.getvalue()).decode()
