import sys
from contextlib import closing
from importlib.util import find_spec

import numpy as np
import pytest

import neatcore
from neatcore.run import build_task
from neatcore.tasks import find_task

gymnasium = pytest.importorskip("gymnasium", reason="the gym extra is not installed")

from neatcore.tasks.gym import episodes  # noqa: E402

needs_box2d = pytest.mark.skipif(not find_spec("Box2D"), reason="Box2D is not installed")
LANDER = pytest.param("LunarLander-v3", marks=needs_box2d)


class Counter(gymnasium.Env):
    """Pays its action for each step. From an even seed it ends after three; else it never does."""

    observation_space = gymnasium.spaces.Discrete(2, start=5)
    action_space = gymnasium.spaces.Discrete(3, start=-1)
    seeds = []

    def reset(self, *, seed=None, options=None):
        self.seeds.append(seed)
        self.left = 3 if seed and seed % 8 < 4 else -1
        return 5, {}

    def step(self, action):
        assert action in self.action_space
        self.left -= 1
        return 6, action, self.left == 0, False, {}


gymnasium.register("Counter-v0", Counter, max_episode_steps=7, reward_threshold=4)


def started(environment, threads=1, **options):
    settings = {"population_size": 12, "max_generations": 3, "stop_when_solved": False}
    spec = neatcore.Spec(
        task=f"gym:{environment}", method="neat", settings=settings, options=options
    )
    return neatcore.Run(spec.plans()[0], threads)


def plain_return(environment, interface, network, seed):
    network.reset()
    observation, total, over = environment.reset(seed=seed)[0], 0.0, False
    while not over:
        sensors = interface.encode(np.ravel(observation).tolist())
        action = interface.decode(network.activate(sensors))
        action = np.float32(action) if isinstance(action, list) else action
        observation, reward, terminated, truncated, _ = environment.step(action)
        total, over = total + float(reward), terminated or truncated
    return total


@pytest.mark.parametrize(
    "name", ["CartPole-v1", "Pendulum-v1", "FrozenLake-v1", LANDER, "Counter-v0"]
)
def test_episodes_side_by_side_equal_a_plain_loop(name):
    run = started(name, max_steps=60)
    networks, environment = run.search.ask(), gymnasium.make(name, max_episode_steps=60)
    played = [(index, seed) for index in range(len(networks)) for seed in (2, 7)]
    expected = [plain_return(environment, run.task.interface, networks[i], s) for i, s in played]
    assert episodes.play(run.task.arena, networks.programs, played) == pytest.approx(expected)


def test_a_generation_shares_its_seeds_and_the_report_has_a_hundred_fresh_ones():
    run = started("Counter-v0")
    Counter.seeds.clear()
    run.task.evaluate(networks := run.search.ask(), 1)
    training = list(Counter.seeds)
    assert sorted(training.count(seed) for seed in set(training)) == [12, 12, 12]
    Counter.seeds.clear()
    run.task.validate(networks[0])
    run.task.test(networks[0], 7, 1)
    seen = {*training, *Counter.seeds}
    Counter.seeds.clear()
    run.task.assess(networks[0], 1)
    assert len(set(Counter.seeds) - seen) == 100


def test_a_lucky_score_does_not_solve_the_task():
    run = started("CartPole-v1")
    networks = run.search.ask()
    worst = run.task.evaluate(networks, 1).fitness.argmin()
    assert not run.task.test(networks[worst], 500, 1).solved


@needs_box2d
def test_helping_processes_change_no_result(monkeypatch):
    alone = started("LunarLander-v3", max_steps=50)
    expected = alone.advance().generations
    monkeypatch.setattr(episodes, "SECONDS_WORTH_SHARING", 0)
    monkeypatch.setattr(episodes.Team, "_ready", lambda *_: True)
    with closing(started("LunarLander-v3", threads=2, max_steps=50)) as shared:
        assert shared.advance().generations.tolist() == expected.tolist()
    assert episodes._helpers(2)._processes
    episodes._helpers(2).shutdown()


def test_a_replay_is_an_episode_of_the_champion():
    run = started("Counter-v0")
    run.advance()
    replay = build_task(run.plan).replay(run.champion.network())
    assert len(replay.states) == len(replay.activity) in (3, 7)
    assert replay.actions == [run.champion.predict(state) for state in replay.states]
    assert replay.details["return"] == sum(replay.actions)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("Blackjack-v1", "Tuple observation space. Only Box and Discrete"),
        pytest.param("CarRacing-v3", "27,648 nodes", marks=needs_box2d),
        ("Cartpole-v1", "Did you mean 'CartPole-v1'"),
        ("nowhere:Thing-v0", "Cannot import 'nowhere'"),
    ],
)
def test_an_environment_that_cannot_be_used_is_refused_clearly(name, cause):
    with pytest.raises(ValueError, match=cause):
        find_task(f"gym:{name}")


def test_without_box2d_the_message_gives_commands_that_work(monkeypatch):
    for name in [name for name in sys.modules if name.startswith("gymnasium.envs.box2d")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "Box2D", None)
    with pytest.raises(ValueError, match=r"Box2D is not installed.*--no-build-isolation"):
        find_task("gym:BipedalWalker-v3")
