"""The errors that users are shown."""

from collections.abc import Iterable
from difflib import get_close_matches

from fivetribes.translation import tr


class InputError(ValueError):
    """The data or the settings cannot work. The message names the cause and the remedy."""


class BadAnswer(InputError):
    """An algorithm gave something impossible. Other settings may help, but the algorithm did not refuse."""


class NoPlugin(InputError):
    """An algorithm was named that is not here."""

    reason = ""  # for a project that names it, where a typing mistake is not the cause

    def because(self, plugin_id: str, absence: str) -> "NoPlugin":
        self.reason = tr(
            "It uses the plugin “{plugin_id}”, which {absence}.", plugin_id=plugin_id[:60], absence=absence
        )
        return self


class PluginFault(RuntimeError):
    """A plugin broke the contract, or failed in another process. The message says more than a traceback."""


def unknown_name(what: str, name: str, known: Iterable[str]) -> InputError:
    """An error for a mistyped name, with the nearest match or the choices."""
    what, choices = tr(what), list(known)
    if close := get_close_matches(name, choices, n=1):
        return InputError(
            tr("There is no {what} “{name}”. Did you mean “{close}”?", what=what, name=name, close=close[0])
        )
    listed = ", ".join(choices[:20]) + (", …" if len(choices) > 20 else "")
    return InputError(
        tr(
            "There is no {what} “{name}”. The choices are: {listed}.",
            what=what,
            name=name,
            listed=listed or tr("none"),
        )
    )
