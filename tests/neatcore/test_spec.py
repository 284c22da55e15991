import pytest

from neatcore import Spec, SpecError, estimate
from tests.neatcore.specimens import plan


def problems(**spec):
    with pytest.raises(SpecError) as caught:
        Spec.parse({"task": "xor", "method": "neat", **spec})
    return {".".join(map(str, path)): message for path, message in caught.value.problems}


def test_all_mistakes_are_reported_at_once_with_range_and_nearest_name():
    found = problems(seed="abc", rns=3, settings={"add_node_rate": 7, "populaton_size": 10})
    assert found.keys() == {"seed", "rns", "settings.add_node_rate", "settings.populaton_size"}
    assert "not 'abc'. Allowed: 0 to 2,147,483,647." in found["seed"]
    assert "Did you mean 'runs'?" in found["rns"]
    assert "not 7. Allowed: 0 to 1." in found["settings.add_node_rate"]
    assert "Did you mean 'population_size'?" in found["settings.populaton_size"]


@pytest.mark.parametrize(
    ("spec", "place", "words"),
    [
        ({"task": "double-pol"}, "task", "Did you mean 'double-pole'"),
        ({"method": "fsneat"}, "method", "Did you mean 'fs-neat'"),
        ({"task": "parity", "options": {"bits": 99}}, "options.bits", "2 to 12"),
        ({"variants": [{}, {"method": "x"}]}, "variants.1.method", "Unknown method"),
        ({"sweep": {"population_size": [10, 1]}}, "sweep.population_size", "not 1"),
        ({"folds": 5}, "folds", "Only tables"),
        ({"seed": 2**31 - 1, "runs": 2}, "seed", "last seed"),
        ({"runs": 60_000, "variants": [{}, {}]}, "runs", "120,000 runs"),
        ({"sweep": {name: [*range(100)] for name in "abcdefgh"}}, "sweep", "the limit is 1,000"),
    ],
)
def test_a_mistake_is_named_at_its_place(spec, place, words):
    found = problems(**spec)
    assert list(found) == [place]
    assert words in found[place]


@pytest.mark.parametrize(
    ("settings", "name", "words"),
    [
        ({"weight_power": "nan"}, "weight_power", "finite"),
        ({"max_generations": "none"}, "max_generations", "Set a limit"),
        ({"max_evaluations": 149}, "max_evaluations", "one generation of 150"),
        ({"perturb_rate": 0.9}, "replace_rate", "add up to at most 1"),
        ({"recurrent_link_rate": 0.1}, "recurrent_link_rate", "no loops"),
        ({"network": "recurrent"}, "network", "no time steps"),
        ({"initial_links": "random", "initial_hidden_nodes": 2}, "initial_hidden_nodes", "draws"),
        ({"population_size": 10**6, "initial_hidden_nodes": 50}, "population_size", "GB"),
    ],
)
def test_settings_that_cannot_work_are_refused_before_the_launch(settings, name, words):
    assert words in problems(settings=settings)[f"settings.{name}"]


def test_plans_cross_variants_with_the_sweep_then_seeds_then_folds():
    spec = Spec(
        task="noisy-xor",
        variants=[{"name": "select", "method": "fs-neat"}, {"method": "fd-neat"}],
        sweep={"inputs": [5, 20]},
        runs=2,
        seed=7,
        folds=2,
    )
    assert [(p.variant, p.method, p.options["inputs"], p.seed, p.fold) for p in spec.plans()] == [
        (f"{name}, inputs={inputs}", method, inputs, seed, fold)
        for name, method in [("select", "fs-neat"), ("fd-neat", "fd-neat")]
        for inputs in (5, 20)
        for seed in (7, 8)
        for fold in (0, 1)
    ]


def test_the_sweep_overrides_a_variant_which_overrides_the_spec_and_the_method():
    spec = Spec(
        task="xor",
        method="fs-neat",
        settings={"weight_power": 1, "weight_limit": 1, "elite_quota": 1},
        variants=[{"settings": {"weight_limit": 2, "elite_quota": 2}}],
        sweep={"elite_quota": [3]},
    )
    settings = spec.resolve()[0].settings
    assert (settings.weight_power, settings.weight_limit, settings.elite_quota) == (1, 2, 3)


def test_equal_variants_get_distinct_names():
    variants = Spec(task="xor", method="neat", variants=[{}, {}, {}]).resolve()
    assert [variant.name for variant in variants] == ["neat", "neat (2)", "neat (3)"]


def test_one_limit_replaces_both_defaults():
    by_evaluations = plan("noisy-xor", max_evaluations=10**6).settings
    by_generations = plan(method="adaptive", max_generations=10**6).settings
    assert (by_evaluations.max_generations, by_generations.max_evaluations) == (None, None)


def test_values_may_be_text_as_on_a_command_line():
    settings = plan(population_size="20", speciation="false", cull_interval="none").settings
    assert (settings.population_size, settings.speciation, settings.cull_interval) == (
        20,
        False,
        None,
    )


def test_the_default_method_is_adaptive():
    assert Spec(task="xor").plans()[0].method == "adaptive"


def cost(task="xor", runs=1, **settings):
    return estimate(Spec(task=task, method="neat", runs=runs, settings=settings))


def test_the_estimate_grows_with_runs_and_population():
    one, many = cost(), cost(runs=3, population_size=300)
    assert many == pytest.approx((3, 6 * one.seconds, 2 * one.memory))


def test_the_memory_limit_allows_for_a_growing_population():
    settings = {"population_size": 10**6, "population_growth": 100, "max_generations": 1000}
    assert "GB" in problems(method="adaptive", settings=settings)["settings.population_size"]


def test_the_estimate_allows_for_gradient_passes():
    plain, refined = (cost("spirals", gradient_passes=passes) for passes in (0, 1500))
    assert refined.seconds > 5 * plain.seconds


def test_messages_are_free_of_the_validators_jargon():
    with pytest.raises(SpecError) as caught:
        Spec.parse({"task": "xor", "name": "two\nlines", "runs": "many"})
    assert [problem.message for problem in caught.value.problems] == [
        "Must be one line, without tabs or other control characters.",
        "Must be a valid integer, not 'many'. Allowed: 1 to 100,000.",
    ]
