import json
import re

import pytest

import neatcore
from neatcore.tasks import registered_tasks
from webapp.experiments import services
from webapp.experiments.forms.launch import LaunchForm
from webapp.experiments.models import Experiment


@pytest.fixture
def browser(client_of, owner):
    return client_of(owner)


def errors(response):
    return {name: " ".join(found) for name, found in response.context["form"].errors.items()}


@pytest.mark.parametrize("task", registered_tasks())
def test_every_task_is_ready_to_launch_and_offers_each_option_and_setting(owner, task):
    form = LaunchForm(owner, {"task": task})

    names = [*registered_tasks()[task].Options.model_fields, *neatcore.Settings.model_fields]
    assert form.is_valid(), form.errors
    assert all(form.fields[f"set-{name}"].help_text for name in names)


def test_the_defaults_shown_follow_the_method_and_the_task(owner):
    def population(task):
        form = LaunchForm(owner, {"task": task, "method": "neat"})
        return form.fields["set-population_size"].help_text

    assert population("xor").endswith("Allowed: 2 to 1,000,000. Default: 150.")
    assert population("double-pole-no-velocity").endswith("Default: 1000.")


def test_a_whole_number_may_be_typed_as_the_help_writes_it(owner):
    form = LaunchForm(owner, {"task": "xor", "set-max_evaluations": " 50,000"})

    assert form.is_valid()
    assert form.spec.settings == {"max_evaluations": 50_000}


def test_only_a_table_of_examples_has_folds(browser):
    browser.post("/launch", {"task": "noisy-xor", "folds": "3", "runs": "2", "set-inputs": "7"})

    assert Experiment.objects.get().run_count == 6
    assert Experiment.objects.get().spec.options == {"inputs": 7}
    assert "folds" not in browser.get("/launch?task=xor").context["form"].fields


def test_all_errors_stand_beside_their_fields_and_what_was_typed_is_kept(browser):
    typed = {
        "task": "double-pole",
        "name": "<b>Mine</b>",
        "seed": "abc",
        "set-add_node_rate": "7",
        "set-start_angle": "NaN",
        "variant-4-name": "",
        "variant-4-2-key": "population_size",
        "variant-4-2-value": "1",
        "sweep-1-key": "weight_power",
        "sweep-1-value": "1, -2",
        "sweep-2-key": "",
        "sweep-2-value": "3",
    }

    response = browser.post("/launch", typed)

    assert errors(response).keys() == {
        "seed",
        "set-add_node_rate",
        "set-start_angle",
        "variant-4-2-value",
        "sweep-1-value",
        "sweep-2-key",
    }
    assert "0 to 1" in errors(response)["set-add_node_rate"]
    assert all(
        f'value="{text}"' in response.text for text in ["abc", "1, -2", "&lt;b&gt;Mine&lt;/b&gt;"]
    )
    assert not Experiment.objects.exists()


@pytest.mark.parametrize("task", ["json:loads", "data.csv", "gym:Unlisted-v0", "table:999", ""])
def test_a_task_that_is_not_on_offer_is_refused(browser, task):
    assert errors(browser.post("/launch", {"task": task})).keys() == {"task"}


def test_the_same_form_sent_twice_launches_once_but_a_changed_one_launches_again(browser):
    form = {"task": "xor", "nonce": "one"}

    first, second, changed = (
        browser.post("/launch", data) for data in (form, form, form | {"seed": 2})
    )

    assert first.url == second.url != changed.url
    assert Experiment.objects.count() == 2


def test_the_preview_counts_runs_and_adds_and_removes_rows(browser):
    form = {"task": "xor", "runs": "30", "sweep-1-key": "method", "sweep-1-value": "neat, fs-neat"}

    def preview(**edit):
        return re.search(r"(\d+) runs", browser.post("/launch/preview", form | edit).text)[1]

    assert [preview(), preview(add="variant"), preview(remove="sweep-1")] == ["60", "120", "30"]
    assert not Experiment.objects.exists()


def test_a_clone_starts_from_the_whole_spec_and_remembers_its_parent(browser, teammate):
    spec = {
        "task": "noisy-xor",
        "method": "fd-neat",
        "settings": {"cull_interval": None, "speciation": False, "weight_power": 0.25},
        "options": {"inputs": 10},
        "variants": [{"name": "Plain"}, {"method": "neat", "settings": {"population_size": 40}}],
        "sweep": {"target_species": [None, 5], "hidden_activation": ["tanh", "relu"]},
        "runs": 2,
        "seed": 0,
        "folds": 3,
    }
    source = services.launch(teammate, spec)

    browser.post("/launch", browser.get(f"/launch?clone={source.pk}").context["form"].data)

    assert source.children.get().spec.plans() == source.spec.plans()


def test_a_link_can_fill_the_form_in(browser):
    spec = {"task": "xor", "runs": 4, "settings": {"population_size": 20}}

    form = browser.get("/launch", {"spec": json.dumps(spec)}).context["form"]

    assert form.spec == neatcore.Spec.parse(spec)
    assert "damaged" in browser.get("/launch", {"spec": "{"}).text
