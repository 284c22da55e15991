import zipfile

from playwright.sync_api import expect

NAME = "</script><i>wide</i>"


def test_the_archives_report_opens_offline(lab, page, new_page, tmp_path):
    variants = [{"name": "plain"}, {"name": NAME, "settings": {"population_size": 200}}]
    experiment = lab.launch({"task": "xor", "method": "neat", "runs": 3, "variants": variants})
    lab.wait(experiment)
    page.goto(f"/experiments/{experiment}")
    page.get_by_label("Baseline", exact=True).select_option(label=NAME)
    expect(page.locator("a[href*='archive.zip?baseline=%3C']")).to_be_attached()
    page.locator("summary", has_text="Download").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Everything as ZIP").click()
    with zipfile.ZipFile(download.value.path()) as bundle:
        bundle.extractall(tmp_path)

    report = new_page(offline=True)
    report.goto((tmp_path / "report.html").as_uri())
    expect(report.locator("[data-chart=share-solved] .legendtext")).to_have_text(["plain", NAME])
    expect(report.get_by_role("region", name="Results by variant")).to_contain_text(NAME)
    expect(report.locator("#baseline option:checked")).to_have_text(NAME)
    expect(report.locator("svg.network")).to_have_count(2)
