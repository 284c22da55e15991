"""What the lab must have stored for a run, worked out by the engine alone in one go."""

import json
import zlib

import neatcore
from webapp.experiments.packing import unpack_species

FIGURES = ["solved", "generations", "evaluations", "fitness", "links", "success_tests"]


def undisturbed(plan, data=None):
    run = neatcore.Run(plan, data=data)
    history = run.advance()
    lifetimes = {}
    for generation, species, size, best, _ in history.species.tolist():
        first, _, peak, record = lifetimes.get(species, (generation, 0, 0, best))
        lifetimes[species] = (first, generation, max(peak, size), max(record, best))
    champions = {champion.generation: champion for champion in [*history.champions, run.champion]}
    return {
        "status": "finished",
        "figures": tuple(getattr(run.result(), name) for name in FIGURES),
        "generations": history.generations.tolist(),
        "species": history.species.tolist(),
        "lifetimes": [(number, *life) for number, life in sorted(lifetimes.items())],
        "champions": [each.model_dump(mode="json")["links"] for each in champions.values()],
    }


def stored(sql, run):
    """The same from the lab's tables. `sql` runs a statement and returns its rows."""

    def rows(table, columns, order):
        names = ", ".join(f'"{column}"' for column in columns)
        return sql(f"SELECT {names} FROM experiments_{table} WHERE run_id = {run} ORDER BY {order}")

    [(status, *figures)] = sql(
        f"SELECT status, {', '.join(FIGURES)} FROM experiments_run WHERE id = {run}"
    )
    packed = rows("generation", ["generation", "species", "packed_species"], "generation")
    lifetime = ["number", "first_generation", "last_generation", "peak_size", "best"]
    return {
        "status": status,
        "figures": tuple(figures),
        "generations": rows("generation", neatcore.GENERATION.names, "generation"),
        "species": unpack_species(packed).tolist(),
        "lifetimes": rows("species", lifetime, "number"),
        "champions": [
            json.loads(zlib.decompress(file))["links"]
            for (file,) in rows("champion", ["json"], "generation")
        ],
    }


def differences(found, expected):
    """The names of the parts that differ. Their values are too long for a readable failure."""
    return [part for part in expected if found[part] != expected[part]]


def assert_undisturbed(run, plan=None, data=None):
    """For a `Run` in the tests' own database."""
    from django.db import connection

    def sql(statement):
        with connection.cursor() as cursor:
            cursor.execute(statement)
            return cursor.fetchall()

    plan = plan or type(run).objects.get(pk=run.pk).plan()
    assert not (wrong := differences(stored(sql, run.pk), undisturbed(plan, data))), wrong
