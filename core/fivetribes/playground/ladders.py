"""The values that a slider steps through, worked out from a parameter's declaration."""

import operator
from typing import Any

from pydantic.fields import FieldInfo

from fivetribes.contract.fields import hints_of, limits_of, type_of

_ROUND = (1, 1.5, 2, 3, 4, 5, 6, 8)
_FRACTIONS = [float(f"{digits}e{power}") for power in range(-12, 13) for digits in _ROUND]
_WHOLE = sorted({*range(13), *(int(value) for value in _FRACTIONS if value > 12)})
_SMALL_SIZES = (1, 2, 3, 4, 6, 8, 16)
_FEW = 20  # whole numbers, which can then all be offered


def ladder(field: FieldInfo, chosen: Any, *known: Any) -> list[Any]:
    """Round numbers about the default, `known` values and those that tuning tries, then any words.

    It always holds `chosen`. With nothing else in it, the parameter is not one for a slider.
    """
    kind, optional = type_of(field)
    default = field.get_default(call_default_factory=True)
    named = [*hints_of(field).get("search", ()), default, chosen, *known, *[None] * optional]
    named = [tuple(value) if isinstance(value, list) else value for value in named]
    numbers = {value for value in named if isinstance(value, int | float)}
    if kind in (int, float) or numbers:
        whole = kind is int or (kind is not float and all(isinstance(value, int) for value in numbers))
        numbers.update(_around([abs(value) for value in numbers if value], limits_of(field), whole))
    lists = {value for value in named if isinstance(value, tuple) and all(type(v) is int for v in value)}
    if singles := [value for value in lists if len(value) == 1]:  # sizes of layers, or the like
        lists.update([(size,) for size in _SMALL_SIZES], [2 * value for value in singles])
    others = [value for value in named if value is None or isinstance(value, str)]
    steps = [*sorted(numbers), *sorted(lists, key=lambda v: (len(v), v)), *dict.fromkeys(others)]
    return steps if chosen in steps else [chosen]


def _around(sizes: list[float], limits: dict[str, float], whole: bool) -> list[float]:
    top, bottom = limits.get("le", limits.get("lt")), limits.get("ge", limits.get("gt", 0))
    steps: list[Any]
    if whole and top is not None and top - bottom <= _FEW:
        steps = list(range(int(bottom), int(top) + 1))
    elif whole:
        most = max(12, 4 * max(sizes, default=12))
        steps = [value for value in _WHOLE if min(sizes, default=0) / 200 <= value <= most]
    else:
        least, most = min(sizes, default=0.1) / 10, max(sizes, default=1) * 10
        steps = [value for value in _FRACTIONS if least <= value <= most] + [0.0] * ("ge" in limits)
    if bottom < 0:
        steps += [-value for value in steps if value]
    return [v for v in steps if all(getattr(operator, key)(v, limit) for key, limit in limits.items())]
