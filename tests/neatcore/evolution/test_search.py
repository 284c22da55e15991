import numpy as np
import pytest

from neatcore import METHODS, Search, SpecError
from neatcore.evolution.logbook import Logbook
from tests.neatcore.specimens import RESTLESS, described, species_of, unpack


def small(**arguments):
    return Search.create(2, 1, **{"method": "neat", "population_size": 4, **arguments})


def test_tell_before_ask_is_refused():
    with pytest.raises(RuntimeError, match=r"Call ask\(\) before tell"):
        small().tell([1, 2, 3, 4])


def test_calls_out_of_order_are_refused_and_change_nothing():
    search, undisturbed = small(), small()
    search.ask()
    for call in (search.ask, lambda: described(search), search.state, lambda: search.best):
        with pytest.raises(RuntimeError, match=r"Call tell\(\)"):
            call()
    for wrong in ([1, 2, 3], [[1], [2], [3], [4]], 1):
        with pytest.raises(ValueError, match="one fitness for each of 4 networks"):
            search.tell(wrong)
    search.tell([1, 2, 3, 4])
    with pytest.raises(RuntimeError, match=r"Call ask\(\)"):
        search.tell([4, 3, 2, 1])
    undisturbed.ask()
    undisturbed.tell([1, 2, 3, 4])
    search.ask(), undisturbed.ask()
    assert unpack(search.population) == unpack(undisturbed.population)
    assert (search.generation, search.evaluations) == (2, 4)


def test_there_is_no_best_before_the_first_generation():
    with pytest.raises(RuntimeError, match="no fitness yet"):
        _ = small().best


@pytest.mark.parametrize("minimise", [False, True])
@pytest.mark.parametrize("values", [[-1, 0.0, -0.0, 2], [1, 2, np.nan, np.inf, -np.inf], [np.nan]])
def test_ties_keep_their_order_of_birth(minimise, values):
    search = small(minimise=minimise, population_size=500, speciation=False)
    fitness = np.random.default_rng(0).choice(values, 500)
    search.ask()
    search.tell(fitness)
    loss = np.where(np.isfinite(fitness), fitness if minimise else -fitness, np.inf)
    assert search.ranking.ranked.tolist() == loss.argsort(kind="stable").tolist()


@pytest.mark.parametrize("size", [2, 63, 64, 65, 128, 129, 193, 1000])
def test_a_population_of_any_size_is_ranked_in_order(size):
    search = small(population_size=size, speciation=False)
    fitness = np.random.default_rng(size).normal(size=size).round(1)
    search.ask()
    search.tell(fitness)
    assert search.ranking.ranked.tolist() == (-fitness).argsort(kind="stable").tolist()
    assert search.best_index == fitness.argmax()


def test_a_logbook_keeps_every_row_as_it_grows_and_leaves_those_taken_alone():
    search, log, expected = small(population_size=40, compatibility_threshold=1e-9), Logbook(), []
    for _ in range(300):
        search.tell(range(len(search.ask())))
        search.describe(log)
        expected.append(described(search))
    taken = log.take()
    search.describe(log)
    for rows, parts in zip(taken, zip(*expected, strict=True), strict=True):
        assert rows.tobytes() == np.concatenate(parts).tobytes()
    assert len(taken[1]) > len(Logbook().species)
    assert len(log.take()[0]) == 1


def test_two_copies_of_a_recurrent_champion_have_memories_of_their_own():
    search = small(memory=True, initial_self_links=True)
    search.tell(range(len(search.ask())))
    snapshot = search.snapshot(0)
    used = snapshot.champion()
    first, second = used.predict([0.1, 0.1]), used.predict([0.1, 0.1])
    assert first != second
    assert snapshot.champion().predict([0.1, 0.1]) == first


@pytest.mark.parametrize("minimise", [False, True])
def test_non_finite_fitness_ranks_last_and_is_counted(minimise):
    search = small(minimise=minimise, survival_fraction=0, add_node_rate=0, weight_mutation_rate=0)
    search.ask()
    search.tell([np.nan, np.inf, -7, -np.inf])
    [row], survivor = described(search)[0], unpack(search.population)[2]
    assert (search.best_index, search.best.fitness) == (2, -7)
    assert (row["non_finite"], row["best"], row["mean"], row["std"]) == (3, -7, -7, 0)
    search.ask()
    assert unpack(search.population) == [survivor] * 4


@pytest.mark.parametrize("method", ["neat", "adaptive"])
@pytest.mark.parametrize("minimise", [False, True])
def test_negative_and_minimised_fitness_need_no_transform(method, minimise):
    search = small(method=method, minimise=minimise, population_size=30)
    errors = []
    for _ in range(40):
        errors.append(abs(search.ask().activate_rows([[1, 0], [0, 1]])[..., 0] - [0.2, 0.7]).sum(1))
        search.tell(errors[-1] - 100 if minimise else -100 - errors[-1])
    assert np.concatenate(errors).min() < errors[0].min() / 3
    assert min(map(np.mean, errors)) < 0.8 * errors[0].mean()


@pytest.mark.parametrize("minimise", [False, True])
def test_history_rows_describe_the_generation(minimise):
    search = small(population_size=50, minimise=minimise, **RESTLESS)
    random, best, told = np.random.default_rng(0), min if minimise else max, []
    for _ in range(8):
        told.append(fitness := random.normal(1e6, 1, len(search.ask())))
        search.tell(fitness)
    ([row], species), homes = described(search), np.array(species_of(search))
    hidden, links = np.array(
        [(len(g.hidden_ids), sum(g.switches)) for g in unpack(search.population)]
    ).T
    place = fitness.tolist().index(best(fitness))
    assert dict(zip(row.dtype.names, row.tolist(), strict=True)) == pytest.approx(
        {
            "generation": 8,
            "evaluations": 400,
            "population": 50,
            "species": len(set(homes)),
            "non_finite": 0,
            "best_so_far": best(np.concatenate(told)),
            "best": best(fitness),
            "mean": fitness.mean(),
            "std": fitness.std(),
            "mean_hidden": hidden.mean(),
            "mean_links": links.mean(),
            "best_hidden": hidden[place],
            "best_links": links[place],
            "threshold": 3,
        },
        abs=1e-6,
    )
    members = {home: fitness[homes == home] for home in sorted(set(homes))}
    expected = [(8, home, len(f), best(f), f.mean()) for home, f in members.items()]
    assert np.array(species.tolist()) == pytest.approx(np.array(expected), abs=1e-6)


@pytest.mark.parametrize("method", METHODS)
def test_a_network_and_a_champion_outlive_their_generation_unchanged(method):
    search = small(method=method, population_size=12)
    network = search.ask()[11]
    search.tell(range(12))
    answer, snapshot = network.activate([0.3, -0.4]), search.snapshot(11)
    for _ in range(5):
        search.tell(range(len(search.ask())))
    assert network.activate([0.3, -0.4]) == snapshot.champion().predict([0.3, -0.4]) == answer


def test_every_mistake_in_the_settings_is_named():
    with pytest.raises(SpecError) as caught:
        small(add_node_rate=7, populaton_size=5)
    assert "add_node_rate: Must be less than or equal to 1, not 7" in str(caught.value)
    assert "Did you mean 'population_size'?" in str(caught.value)
    with pytest.raises(SpecError, match="Did you mean 'fs-neat'"):
        small(method="fsneat")
    with pytest.raises(SpecError, match="recurrent_link_rate: A feed-forward network has no loops"):
        small(recurrent_link_rate=0.5)


@pytest.mark.parametrize(
    "mistake", [{"inputs": 0}, {"outputs": 0}, {"seed": -1}, {"seed": "abc"}], ids=str
)
def test_a_bad_size_or_seed_is_named(mistake):
    with pytest.raises(SpecError, match=next(iter(mistake))):
        Search.create(**{"inputs": 2, "outputs": 1, **mistake})


def test_sizes_may_be_numpy_integers():
    assert Search.create(np.int64(2), np.int64(1)).interface.sensors == ["x1", "x2"]


@pytest.mark.filterwarnings("error")
def test_the_adaptive_method_takes_the_largest_fitness_without_overflow():
    search = Search.create(2, 1, method="adaptive")
    for _ in range(3):
        search.tell(np.full(len(search.ask()), 1.7e308))
    assert described(search)[0]["mean"] == 1.7e308
