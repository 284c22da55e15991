"""The generated tables, against their rules, and their folds."""

import math
from collections import Counter
from itertools import product

import numpy as np
import pytest

from neatcore import Spec, build_task
from neatcore.tasks import Context
from neatcore.tasks.folds import split_rows
from tests.neatcore.specimens import finished, plan


def all_rows(task):
    """Sensors and label of every row, in sorted order."""
    parts = (np.c_[rows.sensors, rows.targets] for rows in (task.train, task.test_rows))
    return np.array(sorted(np.concatenate(list(parts)).tolist()))


def test_noisy_xor_hides_two_relevant_bits_among_random_ones():
    task = build_task(plan("noisy-xor", inputs=20))
    rows = all_rows(task)
    assert rows.shape == (700, 21)
    assert Counter(map(tuple, rows[:, [0, 1, -1]].tolist())) == {
        (a, b, a ^ b): 175 for a, b in product((0, 1), repeat=2)
    }
    assert rows[:, 2:-1].mean(axis=0) == pytest.approx([0.5] * 18, abs=0.08)
    assert abs(np.corrcoef(rows.T) - np.eye(21)).max() < 0.16
    assert task.relevant_inputs == task.interface.sensors[:2]
    assert len(task.test_rows.targets) == 70


def test_each_seed_draws_fresh_rows_which_its_folds_share_out():
    plans = Spec(task="noisy-xor", runs=2, folds=3, options={"inputs": 30, "samples": 30}).plans()
    tasks = [build_task(one) for one in plans]
    tables = [all_rows(task).tolist() for task in tasks]
    assert tables[0] == tables[1] == tables[2] != tables[3]
    held_out = [row for task in tasks[:3] for row in task.test_rows.sensors.tolist()]
    assert sorted(held_out) == [row[:-1] for row in tables[0]]


@pytest.mark.parametrize(("inputs", "limit"), [(5, 250), (10, 250), (20, 450)])
def test_noisy_xor_has_the_papers_generation_limits(inputs, limit):
    assert plan("noisy-xor", "fd-neat", inputs=inputs).settings.max_generations == limit


def test_a_run_stops_once_every_training_row_is_right_and_is_scored_on_the_others():
    run = finished("noisy-xor", "fd-neat", inputs=3, samples=40)
    assert run.solved
    assert run.generation < 250
    for rows, accuracy in [(run.task.train, 1), (run.task.test_rows, run.result().test_score)]:
        answers = [run.champion.predict(row) for row in rows.sensors]
        assert np.mean(answers == rows.targets) == accuracy


def test_the_spirals_wind_three_times_and_mirror_each_other():
    task = build_task(plan("spirals"))
    expected = []
    for i in range(97):
        angle, radius = i * math.pi / 16, 6.5 * (104 - i) / 104
        x, y = task.interface.encode([radius * math.sin(angle), radius * math.cos(angle)])
        expected += [[x, y, 1], [-x, -y, 0]]
    assert sorted(all_rows(task).round(9).tolist()) == sorted(np.round(expected, 9).tolist())


def monk_1(head, body, smiling, holding, jacket, tie):
    return head == body or jacket == "red"


def monk_2(*robot):
    firsts = "round", "round", "yes", "sword", "red", "yes"
    return sum(value == first for value, first in zip(robot, firsts, strict=True)) == 2


def monk_3(head, body, smiling, holding, jacket, tie):
    return (jacket == "green" and holding == "sword") or (jacket != "blue" and body != "octagon")


@pytest.mark.parametrize(
    ("problem", "rule", "positive"), [(1, monk_1, 216), (2, monk_2, 142), (3, monk_3, 228)]
)
def test_the_monks_problems_follow_their_rules(problem, rule, positive):
    task = build_task(plan("monks", problem=problem))
    inputs = task.interface.inputs
    robots = list(product(*(item.categories for item in inputs)))
    expected = sorted([*task.interface.encode(robot), rule(*robot)] for robot in robots)
    assert all_rows(task).tolist() == expected
    assert (len(robots), sum(row[-1] for row in expected)) == (432, positive)

    labels = np.reshape([rule(*robot) for robot in robots], [len(i.categories) for i in inputs])
    matter = [item.name for axis, item in enumerate(inputs) if np.diff(labels, axis=axis).any()]
    assert task.relevant_inputs == matter


def splits(targets, folds, seed=1):
    return [
        split_rows(targets, Context(seed=seed, fold=fold, folds=folds)) for fold in range(folds)
    ]


def test_folds_partition_the_rows_and_keep_the_classes_shares():
    targets = np.repeat([0, 1], [80, 20])
    parts = splits(targets, 10)
    assert sorted(np.concatenate([test for _, test in parts])) == list(range(100))
    for train, test in parts:
        assert sorted([*train, *test]) == list(range(100))
        assert np.bincount(targets[test]).tolist() == [8, 2]


def test_each_seed_deals_the_folds_anew():
    one, same, other = (splits(np.arange(40) % 2, 4, seed)[0][1].tolist() for seed in (1, 1, 2))
    assert one == same != other


@pytest.mark.parametrize(("rows", "stratified"), [(18, False), (20, True)])
def test_fewer_than_20_rows_are_not_stratified(rows, stratified):
    targets = np.arange(rows) % 2
    parts = splits(targets, rows // 2)
    assert all(targets[test].sum() == 1 for _, test in parts) == stratified


@pytest.mark.parametrize(("samples", "folds"), [(4, 4), (8, 8), (12, 10)])
def test_there_are_no_more_folds_than_rows(samples, folds):
    plans = Spec(task="noisy-xor", folds=10, options={"samples": samples}).plans()
    assert [one.fold for one in plans] == list(range(folds))
    assert sum(len(build_task(one).test_rows.targets) for one in plans) == samples
