import io
import pickle
import zipfile

import numpy as np
import pytest

from neatcore import METHODS, CheckpointError, History, Run, Spec, checkpoint
from tests.neatcore.specimens import finished, plan, story

# Stagnation, culls and refocusing all come into play within 24 generations.
EVENTFUL = {
    "population_size": 16,
    "max_generations": 24,
    "stagnation_generations": 4,
    "refocus_generations": 5,
    "cull_interval": 21,
    "target_species": 3,
}
RUNS = [
    *(("double-pole", method, EVENTFUL) for method in METHODS if method != "adaptive"),
    ("single-pole", "neat", {"population_size": 16, "max_generations": 8}),
    ("noisy-xor", "fd-neat", EVENTFUL),
    ("xor", "adaptive", {"max_generations": 50}),
    ("double-pole-no-velocity", "adaptive", {"max_generations": 60}),
    ("single-pole", "adaptive", {"max_generations": 8}),
    ("spirals", "adaptive", {"max_generations": 6, "gradient_passes": 30}),
]


@pytest.mark.parametrize(("task", "method", "settings"), RUNS, ids=[f"{t}-{m}" for t, m, _ in RUNS])
def test_a_run_resumed_at_every_generation_equals_the_uninterrupted_one(task, method, settings):
    one_plan = plan(task, method, stop_when_solved=False, **settings)
    whole, resumed, stretches = Run(one_plan), Run(one_plan), []
    history = whole.advance()
    while not (resumed := Run.restore(resumed.checkpoint())).finished:
        stretches.append(resumed.advance(generations=1))
    assert story(resumed, History.join(stretches)) == story(whole, history)


def test_a_solved_run_stays_solved_and_keeps_its_time():
    run = finished()
    restored = Run.restore(run.checkpoint())
    assert restored.finished
    assert (restored.result(), restored.champion) == (run.result(), run.champion)


def test_a_higher_limit_extends_a_run_as_if_it_had_been_there_all_along():
    longer = plan(max_generations=9)
    extended = Run.restore(finished(max_generations=4).checkpoint(), longer)
    whole = Run(longer)
    whole.advance(generations=4)
    assert story(extended, extended.advance()) == story(whole, whole.advance())


def fork(before, after):
    """The next generation's history row under other settings."""
    saved = finished(max_generations=8, stop_when_solved=False, **before).checkpoint()
    [row] = (
        Run.restore(saved, plan(max_generations=9, stop_when_solved=False, **after))
        .advance()
        .generations
    )
    return row


def test_a_fork_takes_up_the_new_settings():
    row = fork({}, {"population_size": 33, "compatibility_threshold": 0.5})
    assert (row["generation"], row["population"], row["threshold"]) == (9, 33, 0.5)


def test_a_fork_can_turn_adaptive():
    assert fork({}, {"method": "adaptive", "population_size": 20})["population"] == 20


def test_a_fork_can_give_up_the_weight_search():
    assert fork({"method": "adaptive"}, {})["population"] == 150


def test_a_fork_without_a_species_target_returns_to_the_set_threshold():
    assert fork({"target_species": 30}, {})["threshold"] == 3


@pytest.mark.parametrize(
    ("change", "word"),
    [
        ({"task": "double-pole-no-velocity"}, "task"),
        ({"seed": 2}, "seed"),
        ({"start_angle": 2}, "options"),
        ({"network": "feed-forward"}, "network type"),
    ],
)
def test_a_checkpoint_of_another_problem_is_refused(change, word):
    saved = finished("double-pole", max_generations=1).checkpoint()
    with pytest.raises(CheckpointError, match=f"another {word}"):
        Run.restore(saved, plan(**{"task": "double-pole", **change}))


def test_a_checkpoint_is_refused_for_a_table_with_other_columns():
    def table(*names):
        rows = [[*(row * 0.37 for _ in names), "ab"[row % 2]] for row in range(40)]
        return "\n".join(",".join(map(str, row)) for row in [[*names, "y"], *rows]).encode()

    spec = Spec(task="table", method="neat", options={"target": "y"})
    run = Run(spec.plans()[0], data=table("a", "b", "c"))
    run.advance(generations=1)
    with pytest.raises(CheckpointError):
        Run.restore(run.checkpoint(), data=table("a"))


@pytest.fixture(scope="module")
def saved():
    return finished(population_size=10, max_generations=3).checkpoint()


def test_a_checkpoint_cut_short_is_refused(saved):
    for length in range(0, len(saved), 97):
        with pytest.raises(CheckpointError, match="damaged"):
            Run.restore(saved[:length])


def test_a_damaged_byte_is_noticed_or_harmless(saved):
    def content(data):
        arrays, facts = checkpoint.unpack(Run.restore(data).checkpoint())
        return {name: array.tolist() for name, array in arrays.items()}, facts

    intact, refusals = content(saved), 0
    for place in range(0, len(saved), 53):
        damaged = bytearray(saved)
        damaged[place] ^= 0x10
        try:
            assert content(bytes(damaged)) == intact
        except CheckpointError:
            refusals += 1
    assert refusals > 100


def test_a_checkpoint_that_lacks_a_part_names_it(saved):
    arrays, facts = checkpoint.unpack(saved)
    del arrays["merit"]
    with pytest.raises(CheckpointError, match="lacks 'merit'"):
        Run.restore(checkpoint.pack(arrays, facts))


def test_a_checkpoint_of_another_format_says_so(saved):
    arrays, facts = checkpoint.unpack(saved)
    with pytest.raises(CheckpointError, match="format 99"):
        Run.restore(checkpoint.pack(arrays, facts | {"version": 99}))


def test_a_checkpoint_with_a_setting_that_this_engine_lacks_is_refused(saved):
    arrays, facts = checkpoint.unpack(saved)
    facts["plan"]["settings"]["retired_rate"] = 0.5
    with pytest.raises(CheckpointError, match="retired_rate"):
        Run.restore(checkpoint.pack(arrays, facts))


def test_nothing_in_a_checkpoint_is_unpickled(saved):
    file = io.BytesIO(saved)
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("extra.npy", pickle.dumps(np.zeros(1)))
    with pytest.raises(CheckpointError, match="pickle"):
        Run.restore(file.getvalue())


def test_a_checkpoint_holds_no_stray_memory(monkeypatch):
    def saved_arrays(litter):
        def littered(shape, dtype=float):
            array = np.zeros(shape, dtype)
            array.reshape(-1).view(np.uint8)[:] = litter
            return array

        monkeypatch.setattr(np, "empty", littered)
        archive = zipfile.ZipFile(io.BytesIO(finished(max_generations=9).checkpoint()))
        return {name: archive.read(name) for name in archive.namelist() if name != "facts.npy"}

    assert saved_arrays(0x11) == saved_arrays(0x22)
