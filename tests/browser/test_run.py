import csv
import re

from playwright.sync_api import expect

import neatcore
from tests.lab import wait_for


def last_generation_drawn(page, chart):
    plot = page.locator(f"[data-chart={chart}] .js-plotly-plot")
    return plot.evaluate("plot => plot.data.at(-1).x.at(-1)")


def download(page, menu, item):
    menu.locator("summary").click()
    with page.expect_download() as started:
        menu.get_by_text(item).click()
    return started.value.path()


def confirm(page, button):
    page.get_by_role("button", name=button).click()
    page.get_by_role("dialog").get_by_role("button", name=button).click()


def test_launch_a_pole_balancer_watch_it_grow_and_download_its_champion(
    page, lab, check_accessibility
):
    page.goto("/")
    page.get_by_role("link", name="New experiment").click()
    page.locator("[name=task][value=double-pole]").check()
    page.get_by_text("Advanced settings").click()
    page.get_by_label("Stop when solved").select_option("no")
    page.get_by_label("Generation limit").fill("many")
    expect(page.locator("#id_set-max_generations_error")).to_contain_text("Allowed: 1 to")
    page.reload()
    expect(page.get_by_label("Generation limit")).to_have_value("many")
    page.get_by_label("Generation limit").fill("1000000")
    check_accessibility(page)
    page.get_by_label("Name", exact=True).fill("Watched live")
    page.get_by_role("button", name="Launch").dblclick()

    try:
        first = wait_for(lambda: last_generation_drawn(page, "fitness"))
        wait_for(lambda: min(last_generation_drawn(page, c) for c in ("fitness", "size")) > first)
        expect(page.locator(".diagram")).to_contain_text("long pole angle")
        page.get_by_role("button", name="Pause", exact=True).click()
        expect(page.locator("h1")).to_contain_text("Paused")
        page.get_by_role("button", name="Resume").click()
        confirm(page, "Cancel")
        expect(page.locator("h1")).to_contain_text("Cancelled")
    finally:
        launched = lab.sql("SELECT id FROM experiments_experiment WHERE name = 'Watched live'")
        for (experiment,) in launched:
            lab.api("POST", f"/api/experiments/{experiment}/cancel")

    assert len(launched) == 1
    menu = page.locator(".page-head .menu", has_text="Champion as")
    champion = neatcore.Champion.model_validate_json(
        download(page, menu, "Champion as JSON").read_text()
    )
    assert champion.task == "double-pole"

    page.get_by_text("More", exact=True).click()
    confirm(page, "Delete the experiment")
    expect(page.get_by_text("Deleted “Watched live”.")).to_be_visible()


def test_a_newcomer_explores_an_evolved_pole_balancer(page, check_accessibility):
    page.goto("/launch?method=neat")
    page.get_by_role("button", name="Launch").click()
    expect(page.locator("h1")).to_contain_text("Solved")

    page.get_by_role("button", name="Generations", exact=True).hover()
    expect(page.locator("#tip")).to_contain_text("One round of evolution")

    episode = page.locator("#episode-player")
    expect(episode.get_by_role("slider")).to_have_attribute("max", "999")
    episode.get_by_role("button").click()
    expect(episode).to_contain_text(re.compile(r"Step [1-9]"))
    episode.get_by_role("button").click()
    expect(page.locator(".diagram .output")).to_have_attribute("style", re.compile("--activity"))

    timeline = page.locator("#playback")
    timeline.get_by_role("slider").fill("1")
    expect(page.locator("#champion")).to_contain_text("Born in generation 1,")
    expect(episode.get_by_role("slider")).not_to_have_attribute("max", "999")
    expect(page.locator("[data-chart=species] .shapelayer path")).to_have_count(1)
    timeline.get_by_role("button").click()
    expect(page.locator("#champion")).not_to_contain_text("Born in generation 1,")
    timeline.get_by_role("slider").press("End")
    expect(page.locator("[data-chart=species] .shapelayer path")).to_have_count(0)
    expect(page.locator("#aligned")).to_contain_text("matching")

    narrow = page.locator(".diagram svg").bounding_box()["width"]
    page.get_by_label("Enlarge").check()
    assert page.locator(".diagram svg").bounding_box()["width"] > 1.5 * narrow

    menu = page.locator("[data-chart=episode] .menu")
    assert "Seconds" in download(page, menu, "SVG").read_text()
    assert download(page, menu, "PNG").read_bytes().startswith(b"\x89PNG")
    header, *rows = csv.reader(download(page, menu, "CSV").read_text().splitlines())
    assert header[:2] == ["series", "Seconds"]
    assert len(rows) == 7 * 1000

    page.get_by_role("button", name="Switch between light and dark").click()
    page.set_viewport_size({"width": 390, "height": 800})
    wait_for(lambda: page.evaluate("document.documentElement.scrollWidth <= innerWidth"), 30)
    check_accessibility(page)
    page.goto("/")
    expect(page.locator(".portrait").first).to_contain_text("long pole angle")


def test_a_finished_run_is_asked_for_once_and_again_on_coming_back(page, lab):
    experiment = lab.launch({"task": "xor"})
    lab.wait(experiment)
    requests = "performance.getEntriesByType('resource').filter(r => r.name.endsWith('/feed'))"

    for arrive in (lambda: page.goto(f"/experiments/{experiment}"), page.go_back):
        page.goto("/experiments")
        arrive()
        page.wait_for_selector("[data-chart=surface] .js-plotly-plot")
        [request] = page.evaluate(f"{requests}.map(r => r.toJSON())")
        assert request["initiatorType"] == "link"
        assert request["transferSize"] > 0


def test_plotly_is_ready_before_a_launch(page):
    page.goto("/launch")

    wait_for(lambda: page.evaluate("'Plotly' in window"), 30)
