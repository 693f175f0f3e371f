"""Evidence as people write it, and as each variable's observed state."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator

from fivetribes.contract.beliefs import UNSEEN
from fivetribes.data.network import Network
from fivetribes.errors import InputError, unknown_name
from fivetribes.translation import marked, tr
from fivetribes.words import exact_number, listed, quoted

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_SYNONYMS = ({"true", "yes", "t", "y", "1", "是"}, {"false", "no", "f", "n", "0", "否"})


def _as_texts(given: Any) -> dict[str, str]:
    """It also takes `smoke=yes, dysp=no`, and JSON whose quotes a shell has eaten."""
    if isinstance(given, str):
        parts = filter(str.strip, re.split("[,，]", given.strip().removeprefix("{").removesuffix("}")))
        pairs = [[word.strip(" '\"") for word in re.split("[=:：]", part, maxsplit=1)] for part in parts]
        given = dict(pairs) if all(len(pair) == 2 for pair in pairs) else given
    if given is None:
        return {}
    if not isinstance(given, Mapping) or any(isinstance(state, list | dict) for state in given.values()):
        raise ValueError(tr('give one state for each observed variable, as in {"smoke": "yes"} or smoke=yes'))
    return {_as_text(name): _as_text(state) for name, state in given.items() if state is not None}


def _as_text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return exact_number(value) if isinstance(value, float) else str(value)


Evidence = Annotated[dict[str, str], BeforeValidator(_as_texts)]


def coded(evidence: Mapping[str, str], network: Network, cuts: Sequence[Sequence[float]] = ()) -> np.ndarray:
    """A variable that has `cuts` between its states can also be given a number."""
    codes, positions = np.full(len(network), UNSEEN, np.int64), {n: v for v, n in enumerate(network.names)}
    for name, state in evidence.items():
        variable = (
            positions[name] if name in positions else position_of(marked("variable"), name, network.names)
        )
        title = quoted(network.names[variable])
        if cuts and cuts[variable] and _NUMBER.fullmatch(state.strip()):
            state = network.states[variable][bisect_left(cuts[variable], float(state))]
        try:
            code = position_of(marked("state"), state, network.states[variable], _SYNONYMS)
        except InputError:
            states = listed(network.states[variable], most=12)
            raise InputError(
                tr(
                    "{title} has no state {state}. Its states are {states}.",
                    title=title,
                    state=quoted(state),
                    states=states,
                )
            ) from None
        if codes[variable] not in (UNSEEN, code):
            raise InputError(tr("The evidence gives {title} two states. Keep one.", title=title))
        codes[variable] = code
    return codes


def position_of(what: str, typed: str, names: Sequence[str], synonyms: Sequence[set[str]] = ()) -> int:
    """Case and synonyms are forgiven only where they leave one choice."""
    if typed in names:
        return names.index(typed)
    folded, plain = [name.strip().casefold() for name in names], typed.strip().casefold()
    for alike in ({plain}, *(group for group in synonyms if plain in group)):
        if len(matches := [at for at, name in enumerate(folded) if name in alike]) == 1:
            return matches[0]
    raise unknown_name(what, typed.upper() if all(map(str.isupper, names)) else typed, names)


def impossible(network: Network, evidence: np.ndarray) -> InputError:
    seen = [
        f"{network.names[v]} = {network.states[v][evidence[v]]}" for v in np.flatnonzero(evidence != UNSEEN)
    ]
    which = listed(seen, most=6)
    if len(seen) > 1:
        which = tr("{observations} together", observations=which)
    return InputError(
        tr(
            "The evidence is impossible: the network gives {which} a probability of 0. Change or clear it.",
            which=which,
        )
    )
