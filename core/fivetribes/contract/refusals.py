"""Why pydantic refused a value, in words that can be translated."""

from typing import TYPE_CHECKING

from fivetribes.translation import marked, tr
from fivetribes.words import exact_number

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

_WHOLE, _NUMBER = marked("should be a whole number"), marked("should be a number")
_SWITCH, _LIST = marked("should be true or false"), marked("write a list in square brackets, such as [32,16]")
_REASONS = {
    "greater_than": marked("should be greater than {gt}"),
    "greater_than_equal": marked("should be greater than or equal to {ge}"),
    "less_than": marked("should be less than {lt}"),
    "less_than_equal": marked("should be less than or equal to {le}"),
    "literal_error": marked("should be {expected}"),
    "finite_number": marked("should be a finite number"),
    "string_type": marked("should be text"),
    **dict.fromkeys(["int_type", "int_parsing", "int_from_float"], _WHOLE),
    **dict.fromkeys(["float_type", "float_parsing"], _NUMBER),
    **dict.fromkeys(["bool_type", "bool_parsing"], _SWITCH),
    **dict.fromkeys(["tuple_type", "list_type"], _LIST),
}


def reason_for(problem: "ErrorDetails") -> str:
    if (reason := _REASONS.get(problem["type"])) is None:
        return problem["msg"].removeprefix("Value error, ").removeprefix("Input ").rstrip(".。")
    limits = problem.get("ctx", {}).items()
    return tr(reason, **{key: exact_number(v) if isinstance(v, float) else v for key, v in limits})
