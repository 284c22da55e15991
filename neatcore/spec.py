"""The description of an experiment, and the runs that it stands for."""

from collections.abc import Iterator, Mapping
from itertools import product
from math import prod
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError

from neatcore.methods import DEFAULT_METHOD
from neatcore.problems import Path, Problem, SpecError, explain
from neatcore.resolve import Given, resolve_variant
from neatcore.settings import OptionalInt, Settings
from neatcore.tasks import Task, find_task

MAX_VARIANTS = 1000
MAX_RUNS = 100_000
MAX_SEED = 2**31 - 1

Name = Annotated[str, Field(max_length=200, pattern=r"^[^\x00-\x1f]*$")]


class _Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Variant(_Model):
    """One arm of a comparison. What it leaves out comes from the spec."""

    name: Name = ""
    method: str | None = None
    settings: dict[str, JsonValue] = {}
    options: dict[str, JsonValue] = {}


class ResolvedVariant(_Model):
    """A variant with every setting and task option spelt out."""

    name: str
    method: str
    settings: Settings
    options: dict[str, Any]


class RunPlan(_Model):
    """All that one run depends on."""

    task: str
    variant: str
    method: str
    settings: Settings
    options: dict[str, Any]
    seed: int
    fold: int | None = None
    """Counted from 0."""
    folds: int | None = None


class Spec(_Model):
    task: str = Field(title="Task", description="The problem to solve.")
    name: Name = Field("", title="Name", description="What to call the experiment.")
    method: str = Field(DEFAULT_METHOD, title="Method", description="A named set of settings.")
    settings: dict[str, JsonValue] = Field({}, description="Changes to the method's settings.")
    options: dict[str, JsonValue] = Field({}, description="Options of the task.")
    variants: list[Variant] = Field([], description="Arms to compare on the same seeds and folds.")
    sweep: dict[str, Annotated[list[JsonValue], Field(min_length=1)]] = Field(
        {}, description="Values to try for settings, options or `method`, in every combination."
    )
    runs: int = Field(1, ge=1, le=MAX_RUNS, title="Seeds", description="How many seeds to run.")
    seed: int = Field(
        1, ge=0, le=MAX_SEED, title="First seed", description="Seeds count up from this one."
    )
    folds: OptionalInt = Field(
        None,
        ge=2,
        le=100,
        title="Folds",
        description="Cross-validate a table: each seed becomes this many runs.",
    )

    @classmethod
    def parse(cls, data: Mapping[str, Any]) -> Self:
        """A spec that is sure to run, or a `SpecError` with all that is wrong."""
        problems: list[Problem] = []
        try:
            spec = cls.model_validate(data)
        except ValidationError as error:
            problems += explain(error, cls)
            # Go on without the faulty fields, to report the settings' errors in the same breath.
            faulty = {problem.path[0] if problem.path else "task" for problem in problems}
            if "task" in faulty:
                raise SpecError(problems) from None
            spec = cls.model_validate({key: data[key] for key in data.keys() - faulty})
        try:
            spec.resolve()
        except SpecError as error:
            problems += error.problems
        if problems:
            raise SpecError(problems)
        return spec

    def resolve(self) -> list[ResolvedVariant]:
        """Every variant crossed with every point of the sweep, under distinct names."""
        task = self._task()
        problems: list[Problem] = []
        resolved: dict[str, ResolvedVariant] = {}
        for label, given in self._combinations():
            try:
                method, settings, options = resolve_variant(task, given)
            except SpecError as error:
                problems += error.problems
                continue
            name, copies = label, 1
            while name in resolved:
                copies += 1
                name = f"{label} ({copies})"
            resolved[name] = ResolvedVariant(
                name=name, method=method, settings=settings, options=options
            )
            if self.folds and not task.declare(task.Options(**options)).supervised:
                problems.append(Problem(("folds",), f"Only tables have folds, not {self.task!r}."))
        if problems:
            raise SpecError(problems)
        return list(resolved.values())

    def plans(self) -> list[RunPlan]:
        """The runs, by variant, then seed, then fold."""
        task = self._task()
        plans = []
        for variant in self.resolve():
            folds = self.folds and task.fold_count(task.Options(**variant.options), self.folds)
            first = RunPlan(
                task=self.task,
                variant=variant.name,
                method=variant.method,
                settings=variant.settings,
                options=variant.options,
                seed=self.seed,
                folds=folds,
            )
            for seed in range(self.seed, self.seed + self.runs):
                for fold in range(folds) if folds else [None]:
                    plans.append(first.model_copy(update={"seed": seed, "fold": fold}))
        return plans

    def _task(self) -> type[Task]:
        try:
            return find_task(self.task)
        except ValueError as error:
            raise SpecError([Problem(("task",), str(error))]) from None

    def _check_size(self) -> None:
        variants = max(len(self.variants), 1) * prod(map(len, self.sweep.values()))
        runs = variants * self.runs * (self.folds or 1)
        if variants > MAX_VARIANTS:
            message = f"That makes {variants:,} variants; the limit is {MAX_VARIANTS:,}."
            raise SpecError([Problem(("sweep" if self.sweep else "variants",), message)])
        if runs > MAX_RUNS:
            message = f"That makes {runs:,} runs; the limit is {MAX_RUNS:,}."
            raise SpecError([Problem(("runs",), message)])
        if self.seed + self.runs - 1 > MAX_SEED:
            raise SpecError([Problem(("seed",), f"The last seed must be at most {MAX_SEED:,}.")])

    def _combinations(self) -> Iterator[tuple[str, dict[str, Given]]]:
        """Each combination's label, and its values by name."""
        self._check_size()
        for index, variant in enumerate(self.variants or [Variant()]):
            own = _given(variant, ("variants", index))
            for point in product(*self.sweep.values()):
                swept = {
                    key: Given(value, ("sweep", key))
                    for key, value in zip(self.sweep, point, strict=True)
                }
                parts = [variant.name] if variant.name else _labels(own)
                yield (
                    ", ".join(parts + _labels(swept)) or self.method,
                    _given(self, ()) | own | swept,
                )


def _given(source: Spec | Variant, path: Path) -> dict[str, Given]:
    given = {} if source.method is None else {"method": Given(source.method, (*path, "method"))}
    for part in ("settings", "options"):
        for key, value in getattr(source, part).items():
            given[key] = Given(value, (*path, part, key))
    return given


def _labels(given: Mapping[str, Given]) -> list[str]:
    return [f"{g.value}" if key == "method" else f"{key}={g.value}" for key, g in given.items()]
