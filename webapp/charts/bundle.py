"""plotly.js from the `plotly` package, less the kinds of chart that the lab never draws.

That leaves a quarter of it, which a browser loads five times as fast. The package has no partial
bundle, and building one would need Node.js. In its file each module is a function, `name=wrap(…)`,
which runs when another calls `name()`; the last one registers every kind of chart.
"""

import re
from functools import cache
from importlib.metadata import distribution

PLOTLY = distribution("plotly")
TRACES = ("bar", "box", "heatmap")
"""Besides `scatter`, which is part of Plotly's core."""

_COMPILE_AHEAD = "//# allFunctionsCalledOnLoad\n"  # Chromium then compiles while it downloads.
_WRAPPERS = re.compile(r"var ([\w$]+)=\([\w,]+\)=>\(\)=>")
_CALL = re.compile(r"(?<![\w$.])([\w$]++)\(\)")
_REGISTER = re.compile(r"(?<=\.register\(\[).*?(?=\]\))")


def whole_script() -> str:
    return PLOTLY.locate_file("plotly/package_data/plotly.min.js").read_text("utf-8")


@cache
def script() -> str:
    whole = whole_script()
    esm, common = map(re.escape, _WRAPPERS.findall(whole, endpos=4000))
    # Each part is a CommonJS module, and then any ES modules that lie before the next.
    head, *parts = re.split(rf"var (?=[\w$]+={common}\()", whole)
    parts = [f"var {part}" for part in parts]
    defined = re.compile(rf"[ ,]([\w$]+)=(?:{esm}|{common})\(")
    home = {name: place for place, part in enumerate(parts) for name in defined.findall(part)}

    def needs(code: str) -> list[int]:
        return [home[name] for name in _CALL.findall(code) if name in home]

    def is_drawn(call: str) -> bool:
        [entry] = needs(call)  # It only hands on the module that describes the trace.
        described = parts[needs(parts[entry])[0]]
        return any(f'moduleType:"trace",name:"{trace}"' in described for trace in TRACES)

    parts[-1] = _REGISTER.sub(
        lambda calls: ",".join(filter(is_drawn, calls[0].split(","))), parts[-1]
    )
    kept = [len(parts) - 1]
    for place in kept:
        kept += set(needs(parts[place])).difference(kept)
    return _COMPILE_AHEAD + head + "".join(parts[place] for place in sorted(kept))
