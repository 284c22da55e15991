"""Files that an earlier build wrote still open, on any processor.

After a deliberate change of format, write them anew: `python -m tests.neatcore.test_stored_files`.
"""

from pathlib import Path

import pytest

from neatcore import Champion, Run
from tests.neatcore.specimens import plan

CHECKPOINT = Path(__file__).parent / "stored" / "xor.checkpoint"
CHAMPION = CHECKPOINT.with_name("xor-champion.json")


@pytest.fixture
def champion():
    return Champion.model_validate_json(CHAMPION.read_bytes())


def test_a_stored_champion_still_earns_its_fitness(champion):
    network = champion.network()
    error = sum(abs(network.activate([a, b])[0] - (a ^ b)) for a in (0, 1) for b in (0, 1))
    assert (4 - error) ** 2 == pytest.approx(champion.fitness)


def test_a_stored_checkpoint_opens_with_its_champion_and_goes_on(champion):
    run = Run.restore(CHECKPOINT.read_bytes())
    assert run.champion == champion
    rows = run.advance().generations
    assert rows[["generation", "evaluations"]].tolist() == [(61, 610), (62, 620)]
    assert rows["best_so_far"].min() >= champion.fitness


if __name__ == "__main__":
    settings = {"population_size": 10, "add_node_rate": 0.1, "stop_when_solved": False}
    run = Run(plan(max_generations=62, **settings))
    run.advance(generations=60)
    CHECKPOINT.parent.mkdir(exist_ok=True)
    CHECKPOINT.write_bytes(run.checkpoint())
    CHAMPION.write_text(run.champion.model_dump_json(indent=1) + "\n", encoding="utf-8")
