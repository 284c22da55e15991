"""The Python and ONNX exports are executed, and must answer as the engine does."""

import math
import random
import subprocess
import sys

import numpy as np
import pytest

from neatcore import DEFAULT_METHOD, CategoryInput, Run, Spec
from neatcore.exports import FORMATS
from tests.neatcore.reference import double_pole_step


def python_network(champion):
    namespace = {}
    exec(FORMATS["python"].render(champion), namespace)
    return namespace["Network"]()


class OnnxNetwork:
    """Drives the model as docs/exports.md tells a user to."""

    def __init__(self, champion):
        onnx, runtime = pytest.importorskip("onnx"), pytest.importorskip("onnxruntime")
        model = FORMATS["onnx"].render(champion)
        onnx.checker.check_model(model, full_check=True)
        options = runtime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = runtime.InferenceSession(model, options)
        self.widths = {item.name: item.shape[1] for item in self.session.get_inputs()}
        self.is_text = np.array([item.kind == "category" for item in champion.interface.inputs])
        self.reset()

    def reset(self, rows=1):
        self.state = np.zeros((rows, self.widths.get("state", 0)), np.float32)

    def predict_rows(self, rows):
        rows = np.array(rows, object)
        feed = {
            "observation": rows[:, ~self.is_text].astype(np.float32),
            "categories": rows[:, self.is_text],
            "state": self.state,
        }
        answer, _, *state = self.session.run(None, {name: feed[name] for name in self.widths})
        self.state = state[0] if state else self.state
        return answer.tolist()

    def predict(self, observation):
        return self.predict_rows([observation])[0]


def observations(interface, count, seed):
    draw = random.Random(seed)

    def value(item):
        if isinstance(item, CategoryInput):
            return draw.choice([*item.categories, item.categories[0].upper(), "never seen"])
        missing = item.fill is not None and draw.random() < 0.3
        return math.nan if missing else item.offset + item.scale * draw.uniform(-2, 2)

    return [[value(item) for item in interface.inputs] for _ in range(count)]


def evolve(task, **spec):
    run = Run(Spec.parse({"task": task, "method": "neat", **spec}).plans()[0])
    run.advance()
    return run


@pytest.mark.parametrize("recurrent", [False, True], ids=["feed-forward", "recurrent"])
@pytest.mark.parametrize(("load", "tolerance"), [(python_network, 1e-9), (OnnxNetwork, 1e-4)])
def test_an_export_answers_as_the_engine_does(
    random_champion, interface, recurrent, load, tolerance
):
    answers = set()
    for seed in range(15):
        champion = random_champion(interface, recurrent, seed, hidden=seed % 7, links=3 * seed)
        exported = load(champion)
        for episode in range(2):
            for observation in observations(interface, 8, seed + episode):
                expected = champion.predict(observation)
                assert exported.predict(observation) == pytest.approx(expected, abs=tolerance)
                answers.add(str(expected))
            champion.reset()
            exported.reset()
    assert len(answers) > 1


@pytest.mark.parametrize("recurrent", [False, True], ids=["feed-forward", "recurrent"])
def test_onnx_answers_a_batch_as_it_does_each_row(random_champion, interface, recurrent):
    network = OnnxNetwork(random_champion(interface, recurrent, seed=4, links=30))
    rows, singly = observations(interface, 5, seed=1), []
    for row in rows:
        network.reset()
        singly.append(pytest.approx(network.predict(row), abs=1e-5))
    network.reset(len(rows))
    assert network.predict_rows(rows) == singly


@pytest.mark.parametrize(
    ("task", "method", "stride"),
    [("double-pole", DEFAULT_METHOD, 1), ("double-pole-no-velocity", "neat", 2)],
)
def test_a_solved_export_balances_for_100_000_steps_in_the_reference_physics(task, method, stride):
    run = evolve(task, method=method)
    assert run.solved
    network, state = python_network(run.champion), [0, 0, math.radians(1), 0, 0, 0]
    for step in range(100_000):
        assert abs(state[0]) <= 2.4, step
        assert max(abs(state[2]), abs(state[4])) <= math.radians(36), step
        state = double_pole_step(state, network.predict(state[::stride]))


@pytest.mark.parametrize("task", ["spirals", "double-pole-no-velocity"])
@pytest.mark.parametrize(("load", "tolerance"), [(python_network, 1e-9), (OnnxNetwork, 1e-3)])
def test_the_default_methods_champions_export_faithfully(task, load, tolerance):
    champion = evolve(task, method=DEFAULT_METHOD, settings={"max_evaluations": 1500}).champion
    exported = load(champion)
    for observation in observations(champion.interface, 30, seed=1):
        expected = champion.predict(observation)
        assert exported.predict(observation) == pytest.approx(expected, abs=tolerance)


def test_the_python_export_runs_without_any_package(tmp_path):
    (tmp_path / "net.py").write_bytes(FORMATS["python"].render(evolve("xor").champion))
    script = "import net; print([int(net.Network().predict(divmod(i, 2))) for i in range(4)])"
    done = subprocess.run([sys.executable, "-ESc", script], cwd=tmp_path, capture_output=True)
    assert done.stdout.strip() == b"[0, 1, 1, 0]", done.stderr


def test_the_python_export_refuses_what_the_engine_refuses(awkward_champion):
    network = python_network(awkward_champion)
    with pytest.raises(ValueError, match="Expected 4 inputs, not 1"):
        network.predict([1])
    with pytest.raises(ValueError, match="needs a number"):
        network.predict(["Red", None, "small", None])
