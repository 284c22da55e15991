import json
import stat
from urllib.error import HTTPError
from urllib.request import Request

import pytest

from tests.lab import Lab, open_url


def test_a_port_in_use_gets_a_clear_message(lab):
    second = lab.command("serve", "--no-browser", "--port", lab.port, check=False)
    assert second.returncode == 2
    assert f"Port {lab.port} is in use" in second.stderr
    assert "Traceback" not in second.stderr


def test_only_the_health_check_answers_without_signing_in(lab):
    assert json.load(open_url(f"{lab.url}/healthz"))["status"] == "ok"
    assert "/sign-in?" in open_url(lab.url).url


def test_a_lab_on_loopback_answers_to_no_other_name(lab):
    with pytest.raises(HTTPError) as refusal:
        open_url(Request(f"{lab.url}/healthz", headers={"Host": "other.example"}))
    assert refusal.value.code == 400


def test_the_data_folder_and_its_secret_are_private(lab):
    assert stat.S_IMODE(lab.folder.stat().st_mode) == 0o700
    assert stat.S_IMODE((lab.folder / "secret-key").stat().st_mode) == 0o600


def test_plotly_is_served_compressed_and_cached(client):
    path = "/static/plotly/plotly.min.js"
    response = client.get(path, headers={"Accept-Encoding": "gzip"})
    assert response["Content-Encoding"] == "gzip"
    assert len(response.content) < len(client.get(path).content) / 2
    assert client.get(path, headers={"If-None-Match": response["ETag"]}).status_code == 304


def test_the_deployment_checks_are_clean_behind_a_tls_proxy(tmp_path):
    lab = Lab(tmp_path / "data", NEATLAB_URL="https://lab.example.org")
    checked = lab.command("manage", "check", "--deploy", "--fail-level", "WARNING")
    assert "no issues" in checked.stdout


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "neatlab:secret@localhost/neatlab"),
        ("REDIS_URL", "localhost"),
        ("NEATLAB_URL", "lab.example.org"),
        ("NEATLAB_URL", "https://example.org/lab"),
        ("NEATLAB_TIME_ZONE", "Brussels"),
        ("NEATLAB_LEASE_SECONDS", "0"),
        ("NEATLAB_SLICE_SECONDS", "2s"),
    ],
)
def test_a_mistaken_variable_is_named(tmp_path, name, value):
    refused = Lab(tmp_path / "data", **{name: value}).command("token", check=False)
    assert refused.returncode == 2
    assert refused.stderr.startswith(f"Error: {name} must be")
    assert "secret" not in refused.stderr
