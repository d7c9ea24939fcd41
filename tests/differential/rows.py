"""A result as a digest that ignores the order of rows and the last digits of floating-point sums."""

import decimal
import hashlib
from collections.abc import Iterable, Sequence


def value_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value + 0.0:.9g}"
    return f"{value:f}" if isinstance(value, decimal.Decimal) else repr(value)


def digest(rows: Iterable[Sequence[object]]) -> str:
    lines = sorted("|".join(map(value_text, row)) for row in rows)
    text = "\n".join(lines)
    return f"{len(lines)} rows {hashlib.sha256(text.encode()).hexdigest()[:12]}"
