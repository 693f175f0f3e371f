"""Facts for checking relational learners."""

from collections.abc import Callable
from functools import partial

import numpy as np

from fivetribes.data.facts import Facts
from fivetribes.data.readers import Pasted, read


def _facts(text: str) -> Facts:
    facts = read(Pasted(text, "facts.pl"))
    assert isinstance(facts, Facts)
    return facts


def family(people: int = 16, wrong_every: int = 0) -> Facts:
    """A tree with everybody's ancestors. `wrong_every` turns some of those examples round."""
    rng, ancestors = np.random.default_rng(0), [list[int]()]
    lines = ["male(p0)."]
    for child in range(1, people):
        parent = int(rng.integers(child // 3, child // 2 + 1))
        ancestors.append([parent, *ancestors[parent]])
        lines += [f"parent(p{parent}, p{child}).", *[f"male(p{child})."] * int(rng.integers(2))]
    pairs = [(elder, child) for child, elders in enumerate(ancestors) for elder in elders]
    for number, pair in enumerate(pairs, 1):
        one, other = pair[::-1] if wrong_every and not number % wrong_every else pair
        lines.append(f"pos(ancestor(p{one}, p{other})).")
    return _facts("\n".join(lines))


AWKWARD: dict[str, Callable[[], Facts]] = {
    name: partial(_facts, text)
    for name, text in {
        "one example": "p(a). pos(t(a)).",
        "a cycle": "e(a, b). e(b, a). +t(a, a). +t(a, b). +t(b, a). +t(b, b).",
        "facts about other things": "p(a, b). q(c). +t(x, y). +t(y, z).",
        "examples that no fact tells apart": "p(a). p(b). p(c). p(d). +t(a). +t(b). -t(c). -t(d).",
        "no positive example": "p(a). p(b). -t(a).",
        "eight arguments": "w(a, b, c, d, e, f, g, h). w(h, g, f, e, d, c, b, a). +t(a, h). -t(a, b).",
        "numbers": "age(a, 1e100). age(b, -3). age(c, 0.5). age(d, 7). +t(a). +t(d).",
        "odd names": "父亲('<b>', 李明). 父亲(李明, 'a & b'). +'<i>'('<b>', 'a & b').",
    }.items()
} | {"mistaken examples": partial(family, wrong_every=12)}
