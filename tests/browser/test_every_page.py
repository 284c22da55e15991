"""Every kind of page on a dark phone, full of long names; and the checks themselves."""

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 800}, "color_scheme": "dark"}
NAME = f"<img src=x> {'Wordy ' * 10}{'x' * 60}"


def test_every_page_holds_on_a_dark_phone(lab, new_page, signed_in, check_accessibility):
    spec = {"task": "noisy-xor", "name": NAME, "runs": 2, "settings": {"max_generations": 2}}
    spec["variants"] = [{"name": NAME}, {"method": "fs-neat"}]
    first, second = lab.launch(spec), lab.launch(spec)
    lab.wait(first)
    lab.wait(second)
    ((run,),) = lab.sql(f"SELECT MIN(id) FROM experiments_run WHERE experiment_id = {first}")
    ((table,),) = lab.sql("SELECT MIN(id) FROM datasets_dataset")
    drawn_last = {
        "/": ".portrait svg",
        f"/launch?clone={first}": "#estimate strong",
        "/experiments": "table",
        f"/experiments/{first}": "[data-chart=hidden_nodes] .main-svg",
        f"/experiments/{first}/runs": "table",
        f"/experiments/{first}/add-seeds": "h1",
        f"/runs/{run}": ".alignment",
        f"/runs/{run}/extend": "h1",
        f"/runs/{run}/fork": "h1",
        "/tables": "table",
        f"/tables/{table}": "table",
        "/papers": "table",
        "/account": "h1",
        "/administration": "h1",
        f"/experiments/compare?experiment={first}&experiment={second}": ".main-svg",
    }
    page = new_page(storage_state=signed_in, **PHONE)
    for address, selector in drawn_last.items():
        page.goto(address)
        expect(page.locator(selector).first).to_be_attached()
        check_accessibility(page)
    page.close()


def test_each_kind_of_fault_is_noticed(lab, new_page, complaints, check_accessibility):
    page = new_page()
    page.goto("/sign-in")
    page.evaluate("console.error('Oops')")
    page.evaluate(
        """document.querySelector("main").innerHTML = '<input style="min-width: 200vw">'"""
    )
    check_accessibility(page)
    page.goto(f"http://localhost:{lab.port}/healthz")  # The same lab, as if it were another site.
    page.close()

    noticed = "\n".join(complaints)
    complaints.clear()
    for fault in ("Console: Oops", "must have labels", "Wider than the screen", "Outside request"):
        assert fault in noticed
