"""docker-compose.yml as Compose itself reads it. No container is started."""

import json
import os
import shutil
import subprocess

import pytest
from typer.main import get_command

from tests.lab import ROOT
from webapp.site.cli import app


@pytest.fixture(scope="module")
def compose():
    for program in (["docker", "compose"], ["docker-compose"]):
        if shutil.which(program[0]) and not read(program, "version").returncode:
            return program
    pytest.skip("Docker Compose is not installed.")


def read(program, *arguments, password=""):
    environment = os.environ | {"POSTGRES_PASSWORD": password}
    return subprocess.run(
        [*program, *arguments], cwd=ROOT, env=environment, capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def services(compose):
    printed = read(compose, "config", "--format", "json", password="chosen")
    assert not printed.returncode, printed.stderr
    return json.loads(printed.stdout)["services"]


def test_there_is_no_default_password(compose):
    assert "Set POSTGRES_PASSWORD" in read(compose, "config").stderr


def test_only_the_web_server_is_published_and_all_have_health_checks(services):
    assert [name for name, service in services.items() if "ports" in service] == ["web"]
    assert all("healthcheck" in service for service in services.values())


def test_its_commands_are_ones_that_neatlab_takes(services):
    commands = [services[name]["command"] for name in ("web", "worker")]
    for program, name, *options in [*commands, services["worker"]["healthcheck"]["test"][1:]]:
        assert program == "neatlab"
        assert get_command(app).commands[name].make_context(name, options).params
