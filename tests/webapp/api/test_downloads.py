import io
import zipfile


def test_the_files_are_those_that_the_pages_offer(api, finished_run, owner, client_of):
    run, browser = finished_run(), client_of(owner)
    experiment = f"/experiments/{api('GET', run).json()['experiment']}"
    offered = {run: ["champion.py", "generations.csv"], experiment: ["runs.csv", "summary.tex"]}
    for path, names in offered.items():
        for name in names:
            ours, theirs = api("GET", f"{path}/files/{name}"), browser.get(f"{path}/{name}")
            assert ours["Content-Disposition"] == theirs["Content-Disposition"]
            assert ours.getvalue() == theirs.getvalue()

    archive = zipfile.ZipFile(io.BytesIO(api("GET", f"{experiment}/files/archive.zip").getvalue()))
    assert any(name.endswith("spec.toml") for name in archive.namelist())
    assert "champion.py" in api("GET", f"{run}/files/champion.exe").json()["detail"]
    assert api("GET", f"{experiment}/files/summary.csv?baseline=none").status_code == 422
