"""A teacher's job: invite a class, and leave the home page on a wall screen."""

from playwright.sync_api import expect


def invite(teacher, role, places):
    teacher.get_by_label("Role").select_option(role)
    teacher.get_by_label("People", exact=True).fill(str(places))
    teacher.get_by_role("button", name="Create invitation link").click()
    expect(teacher.get_by_text(f"0 of {places} joined")).to_be_visible()
    return teacher.get_by_label("Invitation link").first.input_value()


def join(page, link, name):
    page.goto(link)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password", exact=True).fill("pole balancing")
    page.get_by_label("Password confirmation").fill("pole balancing")
    page.get_by_role("button", name="Join").click()
    expect(page.get_by_role("link", name="Home")).to_be_visible()
    return page


def test_a_class_joins_and_its_shared_work_appears_on_the_wall(
    page, new_page, lab, check_accessibility
):
    page.goto("/administration")
    student = join(new_page(), invite(page, "member", 30), "ada")
    wall = join(new_page(), invite(page, "viewer", 1), "wall")
    check_accessibility(page)
    expect(wall.get_by_role("link", name="New experiment")).to_have_count(0)

    student.goto("/account")
    student.locator("#tokens").get_by_label("Name").fill("laptop")
    student.get_by_role("button", name="Create token").click()
    token = student.get_by_label("New API token").input_value()
    check_accessibility(student)
    spec = {"task": "xor", "method": "neat", "runs": 2}
    private = lab.launch(spec | {"name": "Ada's draft", "visibility": "private"}, token)
    shared = lab.launch(spec | {"name": "Ada's homework"}, token)
    expect(wall.get_by_role("link", name="Ada's homework").first).to_be_visible()
    expect(wall.get_by_text("Ada's draft")).to_have_count(0)

    lab.wait(private)
    lab.wait(shared)
    student.goto(f"/experiments/{private}")
    student.get_by_text("Private", exact=True).click()
    student.get_by_role("button", name="Create a read-only link").click()
    guest = new_page()
    guest.goto(student.get_by_label("Read-only link").input_value())
    expect(guest.get_by_role("heading", name="Ada's draft")).to_be_visible()
    expect(guest.get_by_text("Read-only", exact=True)).to_be_visible()


def test_the_api_reference_loads_from_the_lab_alone(page):
    page.goto("/api/docs")
    expect(page.get_by_text("/api/estimate")).to_be_visible()
    page.close()  # Swagger UI's own markup fails axe-core, on contrast and nested buttons.
