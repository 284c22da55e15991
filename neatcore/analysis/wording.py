"""Numbers as people read them, the same in the terminal, on pages and in reports."""

from neatcore.analysis.intervals import Estimate

MISSING = "–"


def format_number(number: float | None, share: bool = False) -> str:
    """Whole from 1,000, three or four significant figures below, and a share as a percentage."""
    if number is None:
        return MISSING
    if share:
        # Rounding must not turn "all but one" into "all", nor "one" into "none".
        return f"{number:.0%}" if number in (0, 1) or 0.01 <= number <= 0.99 else f"{number:.2%}"
    if 1000 <= abs(number) < 1e12:
        return f"{number:,.0f}"
    if 0.9995 <= number < 1:  # Nearly perfect must not read as perfect.
        return f"{min(number, 0.9999):.4f}"
    return f"{number:.3g}" if abs(number) < 1 else f"{number:.4g}"


def format_interval(estimate: Estimate, share: bool = False) -> str:
    if estimate.low is None or estimate.low == estimate.high:
        return ""
    if estimate.high is None:
        return f"{format_number(estimate.low, share)} or more"
    return f"{format_number(estimate.low, share)} to {format_number(estimate.high, share)}"


def format_estimate(estimate: Estimate, share: bool = False) -> str:
    value, interval = format_number(estimate.value, share), format_interval(estimate, share)
    return f"{value} ({interval})" if interval else value


def format_p(p: float | None) -> str:
    if p is None:
        return MISSING
    return "< 0.001" if p < 0.001 else f"{p:.3f}"
