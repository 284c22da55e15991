"""The summary as a LaTeX table, ready to `\\input` into a thesis."""

from pylatexenc.latexencode import UnicodeToLatexEncoder

from neatcore.reporting.findings import Findings

# A character that pdfLaTeX cannot set is shown by its code, so that the table still compiles.
_escape = UnicodeToLatexEncoder(
    unknown_char_policy="unihex", unknown_char_warning=False
).unicode_to_latex


def summary_latex(findings: Findings, title: str) -> str:
    columns = findings.for_readers()
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    # The leading braces stop `\\` from taking a name's `[` or `*` as its own.
    heading, *body = (rf"      {{}}{' & '.join(map(_cell, row))} \\" for row in rows)
    lines = [
        r"% Needs \usepackage{booktabs,graphicx}.",
        r"\begin{table}",
        r"  \centering\small",
        rf"  \caption{{{_escape(f'{title}. {findings.caption()}')}}}",
        r"  \resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"    \begin{{tabular}}{{l{'r' * (len(columns) - 1)}}}",
        r"      \toprule",
        heading,
        r"      \midrule",
        *body,
        r"      \bottomrule",
        r"    \end{tabular}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _cell(text: str) -> str:
    """An interval goes under its figure, which keeps the table narrow enough for a page."""
    figure, bracket, interval = text.partition(" (")
    if bracket and figure[:1] in "-–0123456789":
        stacked = rf"{_escape(figure)}\\\footnotesize({_escape(interval)}"
        return rf"\begin{{tabular}}[t]{{@{{}}r@{{}}}}{stacked}\end{{tabular}}"
    return _escape(text)
