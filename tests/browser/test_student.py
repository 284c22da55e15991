"""A student compares three settings over 30 seeds, and leaves with all that a thesis needs."""

import csv
import json
import re
import zipfile

from playwright.sync_api import expect


def save(page, control, folder):
    with page.expect_download() as started:
        control.click()
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


def test_a_student_compares_three_settings(page, lab, tmp_path, check_accessibility):
    page.goto("/launch?method=neat")
    page.locator("#task-xor").check()
    page.get_by_role("button", name="Sweep a setting").click()
    page.locator("[name=sweep-1-key]").select_option("population_size")
    page.locator("[name=sweep-1-value]").fill("50, 100, 200")
    page.locator("[name=runs]").fill("30")
    page.locator("[name=name]").fill("How large a population?")
    expect(page.locator("#estimate")).to_contain_text("90 runs")
    page.get_by_role("button", name="Launch", exact=True).click()

    # The page fills in as the worker goes, with no reload.
    expect(page.locator("[data-fragment=progress]")).to_contain_text("90 of 90 ended")
    squares = page.get_by_role("region", name="Runs by variant").locator(".solved, .finished")
    expect(squares).to_have_count(90)
    last = page.url.rpartition("/")[2]
    [(run,)] = lab.sql(f"SELECT max(id) FROM experiments_run WHERE experiment_id = {last}")
    expect(squares.last).to_have_attribute("href", f"/runs/{run}")
    expect(squares.last).to_have_accessible_name(
        re.compile(r"Seed \d+: (Solved|Finished unsolved)$")
    )
    tests = page.get_by_role("region", name="Tests against the baseline")
    expect(tests.get_by_text("30 and 30 runs")).to_have_count(2)
    page.get_by_label("Baseline", exact=True).select_option(label="population_size=200")
    expect(tests).to_contain_text(re.compile("“population_size=50” [^“]*“population_size=200”"))
    curves = page.locator("[data-chart=fitness-curves]")
    expect(curves.locator(".legendtext")).to_have_count(3)
    expect(page.locator("[data-chart=sweep-population_size] .point")).to_have_count(3)
    check_accessibility(page)

    curves.locator("summary").click()
    figure = save(page, curves.get_by_role("button", name="Figure as SVG"), tmp_path)
    assert "population_size=100" in figure.read_text()

    def download(name):
        page.locator("summary", has_text="Download").click()
        return save(page, page.get_by_role("link", name=name), tmp_path)

    p_on_page = tests.locator("tbody tr").first.locator("td").last.inner_text()
    table = download("Summary as LaTeX").read_text()
    assert p_on_page.removeprefix("< ") in table
    assert table.count(r"population\_size=200") == 2  # Its row, and the caption's baseline.

    zipfile.ZipFile(download("Everything as ZIP")).extractall(tmp_path / "archive")
    (spec,) = (tmp_path / "archive").rglob("spec.toml")
    again = json.loads(lab.command("run", spec, "--json", "--jobs", "1").stdout)["runs"]
    stored = csv.DictReader(spec.with_name("runs.csv").read_text().splitlines())
    assert len(again) == 90
    assert [(run["evaluations"], run["fitness"]) for run in again] == [
        (int(run["evaluations"]), float(run["fitness"])) for run in stored
    ]


def test_experiments_are_tagged_found_and_compared(page, lab, check_accessibility):
    spec = {"task": "noisy-xor", "runs": 4, "settings": {"max_generations": 3}}
    for method in ("fs-neat", "fd-neat"):
        experiment = lab.launch(spec | {"method": method, "name": f"Shortlisted <b>{method}"})
        lab.wait(experiment)
    page.goto(f"/experiments/{experiment}")
    page.get_by_text("Edit name, tags and notes").click()
    page.get_by_label("Tags").fill("chapter 3")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="chapter 3").click()
    expect(page.get_by_role("checkbox")).to_have_count(1)

    page.get_by_role("link", name="Show all").click()
    page.get_by_role("searchbox").fill("shortlisted")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile("text=shortlisted"))
    check_accessibility(page)
    for method in ("fs-neat", "fd-neat"):
        page.get_by_label(f"Compare Shortlisted <b>{method}").check()
    page.get_by_role("button", name="Compare those ticked").click()
    expect(page.get_by_role("region", name="Settings that differ")).to_contain_text("Method")
    expect(page.locator("[data-chart=test_score] .plot")).to_contain_text("<b>fs-neat")


def test_a_paper_is_reproduced_in_one_click(page):
    page.goto("/papers")
    page.get_by_role("button", name=re.compile("Launch 100 runs")).click()
    expect(page.locator("[data-fragment=state]")).to_contain_text("100 of 100 runs finished")
    row = page.get_by_role("row", name="Mean evaluations")
    expect(row).to_contain_text(re.compile(r"4,755.*\d,\d{3} to \d,\d{3}", re.DOTALL))


def test_a_click_made_while_the_form_updates_is_not_lost(page):
    page.goto("/launch")
    held = []
    page.route("**/launch/preview", lambda route: held.append(route), times=1)
    with page.expect_request("**/launch/preview"):
        page.locator("#task-xor").check()
    page.get_by_role("button", name="Sweep a setting").click()
    held[0].continue_()
    page.locator("[name=sweep-1-key]").wait_for(timeout=30_000)
