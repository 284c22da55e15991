"""A biologist's spreadsheet from upload to prediction, and an environment from launch to replay."""

import csv
import re

import numpy as np
import openpyxl
import pytest
from playwright.sync_api import expect

from tests.lab import wait_for


def field_notes(path):
    """Only the beak tells the species apart."""
    random, book = np.random.default_rng(0), openpyxl.Workbook()
    book.active.append(["Finches, spring survey"])
    book.active.append([])
    book.active.append(["Bird ID", "Species", "Beak (mm)", "Wing (mm)", "Island", "Observer"])
    for number in range(90):
        species = ["Ground", "Cactus", "cactus "][number % 3]
        beak = round(random.normal(9 if species == "Ground" else 14, 0.7), 1)
        wing = {4: "n/a", 9: "torn"}.get(number, round(random.normal(70, 4), 1))
        island, observer = random.choice(["North", "South"]), random.choice(["A", "B"])
        book.active.append([f"F-{number}", species, beak, wing, str(island), str(observer)])
    book.active.append(["Total", None, 1111, 6300])
    book.save(path)
    return path


def test_a_messy_spreadsheet_goes_from_upload_to_prediction(page, tmp_path, check_accessibility):
    page.goto("/")
    page.get_by_role("link", name="Tables", exact=True).click()
    expect(page.get_by_role("link", name="Sample: three kinds of wine")).to_be_visible()
    page.get_by_label("CSV, TSV or XLSX file").set_input_files(field_notes(tmp_path / "birds.xlsx"))
    page.get_by_role("button", name="Upload and preview").click()

    expect(page.get_by_role("alert")).to_contain_text("“torn” on line 13 is not a number")
    expect(page.get_by_role("row", name="Bird ID").first).to_contain_text("Left out")
    page.get_by_label("Use of Wing (mm)").select_option("Numbers")
    expect(page.get_by_role("alert")).to_have_count(0)
    page.get_by_label("Column to predict").select_option("Island")
    expect(page.get_by_role("heading", name="Class balance of “Island”")).to_be_visible()
    page.get_by_label("Column to predict").select_option("Species")
    expect(page.get_by_role("heading", name="Class balance of “Species”")).to_be_visible()
    expect(page.locator(".bars tr").first).to_contain_text("60 (67%)")
    page.get_by_label("Use of Observer").select_option("Drop")
    expect(page.get_by_text("from 3 input columns")).to_be_visible()
    check_accessibility(page)
    page.get_by_role("button", name="Launch").click()

    results = page.locator(".table-results")
    expect(results.get_by_text("the mean of 5 runs")).to_be_visible()
    expect(results.locator(".stats dd").first).to_have_text(re.compile(r"(9\d|100)\.\d%"))
    expect(results.locator(".bars tbody tr").first).to_contain_text(
        re.compile("Beak.*5 of 5", re.S)
    )
    expect(results.locator(".notice.success")).to_contain_text("Beak (mm) matters clearly")
    assert sum(map(int, results.locator(".confusion td").all_inner_texts())) == 90

    second = tmp_path / "autumn.csv"
    second.write_text("island;wing (mm);beak (mm)\nNorth;71,5;8,8\nSouth;?;14,2\n")
    results.get_by_label("CSV, TSV or XLSX file").set_input_files(second)
    expect(results.locator(".cells tbody th")).to_have_text(["Ground", "Cactus"])
    with page.expect_download() as download:
        results.get_by_role("button", name="Download all 2 rows").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        assert [row["predicted Species"] for row in csv.DictReader(file)] == ["Ground", "Cactus"]


def test_an_environment_goes_from_launch_to_replay(page):
    pytest.importorskip("gymnasium", reason="the gym extra is not installed")
    page.goto("/launch?task=gym:CartPole-v1")
    page.get_by_role("button", name="Launch").click()
    expect(page.get_by_text("Solved.")).to_be_visible()
    steps = page.get_by_label("Step of the episode")
    expect(steps).to_have_attribute("max", "499")

    # The pole's brown occurs in Gymnasium's own pictures and nowhere in ours.
    poles = """canvas => {
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return data.filter((red, at) => red === 202 && data[at + 1] === 152).length;
    }"""
    canvas = page.locator("canvas.scene")
    wait_for(lambda: canvas.evaluate(poles) > 100)
    start = canvas.evaluate("canvas => canvas.toDataURL()")
    steps.fill("301")
    wait_for(lambda: canvas.evaluate("canvas => canvas.toDataURL()") != start)
    assert canvas.evaluate(poles) > 100
