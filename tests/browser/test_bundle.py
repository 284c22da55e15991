"""The part of plotly.js that the lab serves, against the whole."""

from webapp.charts.bundle import TRACES, script, whole_script

DRAW = """async types => {
  const points = { x: [1, 2, 3], y: [4, 6, 5], z: [[1, 2, 3], [6, 5, 4], [7, 9, 8]] };
  const data = types.map(type => ({ type, name: type, error_y: { array: [1, 2, 1] }, ...points }));
  const layout = { shapes: [{ x0: 1, x1: 2, y0: 4, y1: 5 }], annotations: [{ x: 2, y: 6 }] };
  const chart = await Plotly.newPlot(document.body, data, layout);
  const picture = await Plotly.toImage(chart, { format: "png" });
  return [chart._fullData.map(trace => trace.type), picture];
}"""


def drawn(browser, code, types):
    with browser.new_page() as page:
        page.add_script_tag(content=code)
        return page.evaluate(DRAW, types)


def test_it_draws_each_kind_of_trace_as_the_whole_does(browser):
    types = ["scatter", *TRACES]
    ours = drawn(browser, script(), types)
    assert ours[0] == types
    assert ours == drawn(browser, whole_script(), types)


def test_it_leaves_out_most_of_the_code_but_no_licence():
    whole = whole_script()
    assert len(script()) < len(whole) / 3
    assert whole[: whole.index("*/")] in script()
    assert whole[whole.rindex("/*! Bundled license") :] in script()
