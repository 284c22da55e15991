import re

from django.template import Context, Template

from webapp.ui.modules import imported_by


def test_a_module_is_sent_with_all_that_it_imports_at_any_depth_once_each():
    html = Template('{% load ui %}{% module "js/run/page.js" %}').render(Context())

    preloaded = re.findall(r'rel="modulepreload" href="/static/js/([^"]+)"', html)
    assert '<script type="module" src="/static/js/run/page.js">' in html
    assert {"feed.js", "plot.js", "run/replay.js", "scenes/film.js"} <= set(preloaded)
    assert len(preloaded) == len(set(preloaded))


def test_a_module_without_imports_needs_nothing():
    assert imported_by("js/plot.js") == ()
