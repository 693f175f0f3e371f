"""Random families and graphs, with their relations worked out by brute force."""

import random

from fivetribes import read
from fivetribes.data.readers import Pasted

KIN = ("grandparent", "ancestor", "sibling", "uncle", "cousin", "grandfather", "great_grandparent")


def closure(pairs):
    found, latest = set(pairs), set(pairs)
    while latest := composed(pairs, latest) - found:
        found |= latest
    return found


def composed(first, second):
    onward = {}
    for middle, end in second:
        onward.setdefault(middle, []).append(end)
    return {(start, end) for start, middle in first for end in onward.get(middle, ())}


def kinship(seed, generations=4, couples=2, most_children=3, prefix="p"):
    """Sets of tuples by relation. Most children marry someone from outside."""
    rng, male, parent = random.Random(seed), {}, set()

    def born(is_male):
        male[name := f"{prefix}{len(male)}"] = is_male
        return name

    pairs = [(born(True), born(False)) for _ in range(couples)]
    for generation in range(1, generations):
        children = []
        for couple in pairs:
            for _ in range(rng.randint(1, most_children)):
                children.append(child := born(rng.random() < 0.5))
                parent |= {(each, child) for each in couple}
        marrying = [c for at, c in enumerate(children) if at == 0 or rng.random() < 0.7]
        pairs = [(c, born(not male[c])) for c in marrying] if generation < generations - 1 else []
    child_of = {(b, a) for a, b in parent}
    sibling = {(a, b) for a, b in composed(child_of, parent) if a != b}
    grandparent = composed(parent, parent)
    return {
        "parent": parent,
        "father": {pair for pair in parent if male[pair[0]]},
        "mother": {pair for pair in parent if not male[pair[0]]},
        "male": {(name,) for name in male if male[name]},
        "female": {(name,) for name in male if not male[name]},
        "gender": {(name, "male" if male[name] else "female") for name in male},
        "married": {(a, b) for a, b in composed(parent, child_of) if a != b},
        "grandparent": grandparent,
        "grandfather": {pair for pair in grandparent if male[pair[0]]},
        "great_grandparent": composed(parent, grandparent),
        "ancestor": closure(parent),
        "sibling": sibling,
        "uncle": {pair for pair in composed(sibling, parent) if male[pair[0]]},
        "cousin": composed(child_of, composed(sibling, parent)),
    }


def graph(seed, nodes=14, edges=18):
    rng = random.Random(seed)
    edge = {(f"n{a}", f"n{b}") for a, b in (rng.sample(range(nodes), 2) for _ in range(edges))}
    edge |= {("n0", "n1"), ("n1", "n2"), ("n2", "n0")}
    return {"edge": edge, "reach": closure(edge)}


def numbers(count):
    return {
        "zero": {(0,)},
        "succ": {(n, n + 1) for n in range(count)},
        "even": {(n,) for n in range(0, count + 1, 2)},
        "odd": {(n,) for n in range(1, count + 1, 2)},
        "less": {(a, b) for b in range(min(count, 50) + 1) for a in range(b)},
    }


def prolog(name, rows, form="{}."):
    return "".join(form.format(f"{name}({', '.join(map(str, row))})") + "\n" for row in sorted(rows))


def facts_of(world, target, background=("parent", "male", "female"), positives=None, negatives=()):
    text = "".join(prolog(name, world[name]) for name in background)
    text += prolog(target, world[target] if positives is None else positives, "pos({}).")
    return read(Pasted(text + prolog(target, negatives, "neg({})."), "facts.pl"))
