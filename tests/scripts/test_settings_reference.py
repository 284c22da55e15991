import pytest


def test_the_settings_page_is_current():
    pytest.importorskip("gymnasium")
    from scripts.settings_reference import PAGE, reference

    assert PAGE.read_text("utf-8") == reference(), "Run `python -m scripts.settings_reference`."
