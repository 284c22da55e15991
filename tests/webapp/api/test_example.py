import runpy

from tests.lab import ROOT


def test_the_notebook_example_drives_a_real_lab(lab, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("NEATLAB_URL", lab.url)
    monkeypatch.setenv("NEATLAB_TOKEN", lab.token)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(ROOT / "examples/api/notebook.py"))

    printed = capsys.readouterr().out
    assert "of 10 runs solved it" in printed
    assert "“population_size=50”" in printed
    network = runpy.run_path("champion.py")["Network"]()
    assert [round(network.predict(case)) for case in ([0, 1], [1, 1])] == [1, 0]
