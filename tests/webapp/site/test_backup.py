"""The commands of docs/operations.md, on real databases."""

import sqlite3
from contextlib import closing

import pytest

import neatcore
from tests.lab import Lab
from tests.undisturbed import differences, stored, undisturbed

SPEC = {"task": "xor", "method": "neat", "name": "Zoë's", "sweep": {"weight_power": [1.5]}}


@pytest.fixture(scope="module")
def backup(lab, tmp_path_factory):
    """A backup taken while the lab runs, and a finished run in it."""
    experiment = lab.launch(SPEC)
    lab.wait(experiment)
    file = tmp_path_factory.mktemp("backup") / "lab.sqlite3"
    lab.command("backup", file)
    [(run,)] = lab.sql(f"SELECT id FROM experiments_run WHERE experiment_id = {experiment}")
    return file, run


def assert_holds(lab, run):
    assert not differences(stored(lab.sql, run), undisturbed(neatcore.Spec(**SPEC).plans()[0]))


def test_a_backup_restores_but_replaces_a_lab_only_when_told_to(backup, tmp_path):
    file, run = backup
    other = Lab(tmp_path / "data")
    other.command("restore", file)
    other.sql("DELETE FROM experiments_generation")
    assert "--replace" in other.command("restore", file, check=False).stderr
    other.command("restore", file, "--replace")
    assert_holds(other, run)


def test_a_lab_moves_to_postgresql_and_is_dumped_and_restored_there(
    lab, backup, postgres, tmp_path
):
    file, run = backup
    moved, again = postgres.new_database(), postgres.new_database()
    Lab(tmp_path / "moved", DATABASE_URL=moved).command("restore", file)
    postgres.client("pg_dump", "--format=custom", "--file", tmp_path / "dump", moved)
    postgres.client("pg_restore", "--clean", "--if-exists", "--dbname", again, tmp_path / "dump")

    with Lab(tmp_path / "again", workers=0, DATABASE_URL=again) as restored:
        assert_holds(restored, run)
        [(last,)] = restored.sql("SELECT max(id) FROM experiments_experiment")
        assert restored.launch(SPEC, lab.token) == last + 1


def test_an_older_database_is_copied_aside_and_upgraded(backup, tmp_path):
    file, run = backup
    older = Lab(tmp_path / "data", workers=0)
    older.folder.mkdir()
    (older.folder / "neatlab.sqlite3").write_bytes(file.read_bytes())
    older.sql("DROP TABLE workers_worker")
    older.sql("DROP TABLE workers_usage")
    older.sql("DELETE FROM django_migrations WHERE app = 'workers'")
    with older:
        assert older.api("GET", "/healthz", token="none") == {"status": "ok", "workers": 0}
        assert_holds(older, run)
    [copy] = older.folder.glob("before-upgrade-*.sqlite3")
    with closing(sqlite3.connect(copy)) as before:
        assert not before.execute("SELECT 1 FROM django_migrations WHERE app='workers'").fetchall()


def test_another_file_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("Not a database at all.\n" * 50)
    refused = Lab(tmp_path / "data").command("restore", tmp_path / "notes.txt", check=False)
    assert refused.returncode == 2
    assert "not a backup" in refused.stderr
