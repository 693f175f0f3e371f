"""Users' text as Python and shells must be given it, so that it stays text."""

import re
import shlex
from collections.abc import Sequence
from typing import Any

ESCAPED = "--escaped"  # says that the arguments after it hold escapes such as \u0024

_UNPASTABLE = r"\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff"
# No way of quoting these suits both PowerShell and the Command Prompt.
_SPECIAL_ON_WINDOWS = r'"%!$`\\“”„'
_PLAIN_ON_WINDOWS = re.compile(r"[\w./:=-]+")
_ESCAPE = re.compile(r"\\u([0-9a-f]{4})")


def literal(value: Any) -> str:
    """A JSON value in Python."""
    if isinstance(value, str):
        return repr(value) if '"' in value else f'"{repr(value)[1:-1]}"'
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(key)}: {literal(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(literal, value)) + "]"
    return repr(value)


def command_line(arguments: Sequence[str], windows: bool) -> str:
    """One line that runs `fivetribes` with these arguments."""
    unquotable = _UNPASTABLE + _SPECIAL_ON_WINDOWS * windows
    if any(re.search(f"[{unquotable}]", each) for each in arguments):
        pattern = re.compile(rf"[\\{unquotable}]")
        arguments = [ESCAPED, *(pattern.sub(lambda m: f"\\u{ord(m[0]):04x}", each) for each in arguments)]
    return " ".join(["fivetribes", *map(_quoted_for_windows if windows else shlex.quote, arguments)])


def unescaped(arguments: Sequence[str]) -> list[str]:
    """The arguments that `command_line` was given."""
    if not arguments or arguments[0] != ESCAPED:
        return list(arguments)
    return [_ESCAPE.sub(lambda match: chr(int(match[1], 16)), each) for each in arguments[1:]]


def _quoted_for_windows(text: str) -> str:
    return text if _PLAIN_ON_WINDOWS.fullmatch(text) else f'"{text}"'
