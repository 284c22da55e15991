# /// script
# dependencies = ["radiate==0.0.16", "numpy"]
# ///
import statistics
import time
from typing import Any

import radiate as rd
from workloads import INPUTS, PEER_SECONDS, TABLE, XOR, Measure, Work, answer, balance, fitness_on


def measure(work: Work) -> Measure:
    rd.random.seed(1)
    sigmoid, steps = rd.Op.sigmoid(), []

    def pole(graph: Any) -> float:
        steps.append(balance(graph.eval))
        return float(steps[-1])

    engine = rd.Engine.graph(
        (INPUTS[work.task], 1), sigmoid, rd.Op.weight(), sigmoid, graph_type="weighted_directed"
    )
    if work.task == "double-pole":
        engine = engine.fitness(pole).limit(rd.Limit.seconds(PEER_SECONDS))
    elif work.task == "function":
        engine = engine.fitness(lambda graph: fitness_on(XOR, graph.eval))
    else:  # Its own compiled loss, which is its fastest.
        rows, answers = zip(*(TABLE if work.task == "table" else XOR), strict=True)
        engine = engine.regression(list(rows), [[value] for value in answers])
    engine = (
        engine.size(work.population)
        .diversity(rd.Dist.neat(1.0, 1.0, 0.4), target=10)
        .alter(
            rd.Cross.graph(0.75, 0.5), rd.Mutate.op(0.7, 0.0), rd.Mutate.graph(0.03, 0.05, False)
        )
        .limit(rd.Limit.generations(work.generations))
    )
    started = time.process_time()
    last = engine.run()
    seconds = time.process_time() - started
    evaluations = last.metrics()["count.evaluation"].sum()
    units = sum(steps) or evaluations * (len(TABLE) if work.task == "table" else 1)
    graphs = (rd.GraphCodec.directed((1, 1)).decode(one.genotype()) for one in last.population())
    return Measure(units, seconds, statistics.fmean(g.to_dot().count("->") for g in graphs))


if __name__ == "__main__":
    answer(measure)
