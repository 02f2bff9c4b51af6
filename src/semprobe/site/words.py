"""Numbers and lists as a reader expects them.

Quarto shows an inline string through its repr, which would spell out a no-break space.
"""

from collections.abc import Callable, Iterable

import pandas as pd


def percent(share: float) -> str:
    return f"{share:.0%}"


def points(difference: float) -> str:
    """A difference between two shares, in percentage points."""
    return decimal(100 * difference, 0)


def span(values: Iterable[float], form: Callable[[float], str]) -> str:
    ordered = sorted(values)
    return " to ".join(dict.fromkeys([form(ordered[0]), form(ordered[-1])]))


def count(value: float) -> str:
    return f"{value:,.0f}"


def decimal(value: float, places: int = 2) -> str:
    return f"{value:z,.{places}f}".replace("-", "−")


def p_value(p: float) -> str:
    if pd.isna(p):
        return "no p"
    relation, digits = ("<", 0.001) if p < 0.001 else ("=", p)
    return f"p {relation} " + f"{digits:.3f}".removeprefix("0")


def scientific(value: float) -> str:
    """Three significant digits, in the notation of the reproduction report."""
    if 0.001 <= value < 1000:
        return f"{value:#.3g}".rstrip(".")
    mantissa, exponent = f"{value:.2e}".split("e")
    return f"{mantissa}e{int(exponent)}".replace("-", "−") if value else "0"


def listed(names: Iterable[object]) -> str:
    *others, last = [str(name) for name in names] or ["none"]
    return f"{', '.join(others)} and {last}" if others else last
