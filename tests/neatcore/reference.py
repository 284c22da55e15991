"""NEAT and its tasks in plain Python, as the oracle for the kernels. It imports nothing of ours."""

import math
from collections import defaultdict
from functools import cache
from itertools import accumulate, pairwise
from statistics import fmean
from typing import NamedTuple


class Gene(NamedTuple):
    innovation: int
    source: int
    target: int
    weight: float = 1.0
    enabled: bool = True
    recurrent: bool = False


class Genotype(NamedTuple):
    """Ids count the inputs from 0, then the bias, then the outputs."""

    inputs: int
    outputs: int
    neurons: dict[int, str]
    """The activation of each output and hidden node, by id."""
    genes: list[Gene]

    @property
    def output_ids(self):
        return range(self.inputs + 1, self.inputs + 1 + self.outputs)

    @property
    def hidden_ids(self):
        return self.neurons.keys() - self.output_ids

    @property
    def pairs(self):
        return {(gene.source, gene.target) for gene in self.genes}

    @property
    def weights(self):
        return [gene.weight for gene in self.genes]

    @property
    def switches(self):
        return tuple(gene.enabled for gene in self.genes)


def _logistic(x):
    return (1 + math.tanh(x / 2)) / 2


FUNCTIONS = {
    "sigmoid": lambda x: _logistic(4.924273 * x),
    "tanh": math.tanh,
    "identity": lambda x: x,
    "relu": lambda x: max(x, 0.0),
    "gauss": lambda x: math.exp(-x * x),
}


class Network:
    """A neuron that no signal has reached has no value; it reads as 0."""

    def __init__(self, genotype, bias=1.0, recurrent=False):
        self.genotype, self.bias, self.recurrent = genotype, bias, recurrent
        self.incoming = defaultdict(list)
        for gene in genotype.genes:
            if gene.enabled:
                self.incoming[gene.target].append(gene)
        self.values = None

    def activate(self, inputs):
        sensors = dict(enumerate([*inputs, self.bias]))
        if not self.recurrent:
            value = cache(
                lambda node: sensors[node] if node in sensors else self._fire(node, value)
            )
            return self._outputs(value)
        if self.values is None:
            self.values = self._first_step(sensors)
        else:
            self.values = self._pass(self.values | sensors)
        return self._outputs(self.values.get)

    def _fire(self, node, value):
        terms = [(gene.weight, value(gene.source)) for gene in self.incoming[node]]
        heard = [weight * signal for weight, signal in terms if signal is not None]
        return FUNCTIONS[self.genotype.neurons[node]](sum(heard)) if heard else None

    def _pass(self, values):
        return {node: self._fire(node, values.get) for node in self.genotype.neurons}

    def _first_step(self, sensors):
        """The first pass after which no further output would ever fire."""
        passes = [self._pass(sensors)]
        for _ in self.genotype.neurons:
            passes.append(self._pass(passes[-1] | sensors))
        outputs = self.genotype.output_ids
        return max(passes, key=lambda values: sum(values[node] is not None for node in outputs))

    def _outputs(self, value):
        raw = {node: value(node) or 0.0 for node in self.genotype.output_ids}
        return [(x + 1) / 2 if self.genotype.neurons[n] == "tanh" else x for n, x in raw.items()]


def distance(one, other, settings):
    ours, theirs = ({gene.innovation: gene.weight for gene in g.genes} for g in (one, other))
    horizon = min(max(ours, default=0), max(theirs, default=0))
    unmatched = ours.keys() ^ theirs.keys()
    excess = sum(innovation > horizon for innovation in unmatched)
    differences = [abs(ours[number] - theirs[number]) for number in ours.keys() & theirs.keys()]
    return (
        settings.excess_coefficient * excess
        + settings.disjoint_coefficient * (len(unmatched) - excess)
        + settings.weight_coefficient * fmean(differences or [0])
    )


def speciate(genotypes, representatives, next_id, settings, threshold):
    """Each genotype's species id. `representatives` holds the old species by id, oldest first."""
    representatives, homes = dict(representatives), []
    for genotype in genotypes:
        for home, representative in representatives.items():  # noqa: B007
            if distance(genotype, representative, settings) < threshold:
                break
        else:
            home, next_id = next_id, next_id + 1
            representatives[home] = genotype
        homes.append(home)
    return homes


def quotas(fitness_by_species, offspring):
    """In proportion to shared fitness, each species carrying its fraction on to the next."""
    floor = min(0, *(min(members) for members in fitness_by_species))
    shares = [sum((f - floor) / len(members) for f in members) for members in fitness_by_species]
    reached = [math.floor(offspring * part / sum(shares)) for part in accumulate(shares[:-1])]
    return [after - before for before, after in pairwise([0, *reached, offspring])]


def _double_pole_rates(state, force):
    poles = [(0.1, 0.5, *state[2:4]), (0.01, 0.05, *state[4:6])]
    drives = [-9.8 * math.sin(angle) + 2e-6 * spin / (m * half) for m, half, angle, spin in poles]
    mass = 1.0
    for (m, half, angle, spin), drive in zip(poles, drives, strict=True):
        force += m * half * spin**2 * math.sin(angle) + 0.75 * m * math.cos(angle) * drive
        mass += m * (1 - 0.75 * math.cos(angle) ** 2)
    rates = [state[1], force / mass]
    for (_, half, angle, spin), drive in zip(poles, drives, strict=True):
        rates += [spin, -0.75 / half * (force / mass * math.cos(angle) + drive)]
    return rates


def _ahead(state, rates, time):
    return [value + time * rate for value, rate in zip(state, rates, strict=True)]


def double_pole_step(state, force):
    """Two steps of classical Runge-Kutta, 0.01 s each."""
    for _ in range(2):
        slopes = [_double_pole_rates(state, force)]
        for time in (0.005, 0.005, 0.01):
            slopes.append(_double_pole_rates(_ahead(state, slopes[-1], time), force))
        mean = [(a + 2 * b + 2 * c + d) / 6 for a, b, c, d in zip(*slopes, strict=True)]
        state = _ahead(state, mean, 0.01)
    return state


def single_pole_step(state, force):
    _, speed, angle, spin = state
    sine, cosine = math.sin(angle), math.cos(angle)
    thrust = (force + 0.05 * spin**2 * sine) / 1.1
    turn = (9.8 * sine - thrust * cosine) / (0.5 * (4 / 3 - 0.1 * cosine**2 / 1.1))
    return _ahead(state, [speed, thrust - 0.05 * turn * cosine / 1.1, spin, turn], 0.02)


def double_pole_episode(genotype, state, limit):
    """The states that ended within bounds. A network of three inputs sees no velocities."""
    network, states = Network(genotype, bias=0.5, recurrent=True), []
    while len(states) < limit:
        scaled = [x / scale for x, scale in zip(state, [4.8, 2, 0.52, 2, 0.52, 2], strict=True)]
        [output] = network.activate(scaled[:: 6 // genotype.inputs])
        state = double_pole_step(state, 20 * (output - 0.5))
        if abs(state[0]) > 2.4 or max(abs(state[2]), abs(state[4])) > math.radians(36):
            break
        states.append(state)
    return states


def single_pole_episode(genotype, state, limit):
    network, states = Network(genotype, recurrent=True), []
    while len(states) < limit:
        x, speed, angle, spin = state
        lean = (angle + math.radians(12)) / 0.41
        right, left = network.activate(
            [(x + 2.4) / 4.8, (speed + 0.75) / 1.5, lean, (spin + 1) / 2]
        )
        state = single_pole_step(state, 10 if right >= left else -10)
        if abs(state[0]) > 2.4 or abs(state[2]) > math.radians(12):
            break
        states.append(state)
    return states


def gruau_fitness(states):
    """For an episode of at most 1,000 steps."""
    motion = sum(abs(value) for state in states[-100:] for value in state[:4])
    return 0.1 * len(states) / 1000 + (0.9 * 0.75 / motion if len(states) > 100 else 0)
