"""Mutates every member of a project in turn, then opens and uses it: `python -m support.fuzzing [ROUNDS]`.

It prints what went wrong with anything but an InputError. It caps its own memory, so it is a process apart.
"""

import copy
import json
import re
import sys
import tempfile
import traceback
import warnings
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np

import fivetribes
from fivetribes.algorithms.trees.inspection import candidates
from fivetribes.algorithms.trees.model import Tree
from fivetribes.algorithms.trees.wording import rule
from fivetribes.storage.manifest import members_of
from support.kept_project import FOLDER
from support.projects import Opened, as_bytes, seen_of_run, seen_of_table

MEMORY = 1 << 30  # on top of what it has by then
_ODD_NUMBERS = (-(2**31), -2, -1, 0, 1, 2, 3, 7, 1000, 2**31 - 1)
_ODD_FLOATS = (np.nan, np.inf, -np.inf, 1e308, 1e-320, 0.5)
_ODD_VALUES = (None, True, "", "x", [], {}, [[]], 0.5, 1e308, 10**30, {"$number": "nan"}, *_ODD_NUMBERS)


def cap_memory():
    if sys.platform == "linux":
        import resource

        used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + MEMORY, resource.RLIM_INFINITY))


def mutated(member, rng):
    def pick(choices):
        return choices[rng.integers(len(choices))]

    if rng.random() < 0.1:
        raw = bytearray(as_bytes(member))
        raw[rng.integers(len(raw))] = rng.integers(256)
        return bytes(raw[: pick([None, None, len(raw) // 2])])
    if isinstance(member, np.ndarray):
        if member.size and rng.random() < 0.75:
            odd = pick(_ODD_NUMBERS + _ODD_FLOATS * (member.dtype.kind == "f"))
            member = member.copy()
            member.flat[pick([rng.integers(member.size)] * 3 + [slice(None)])] = np.array(odd).astype(
                member.dtype
            )
            return member
        shapes = member[:-1], member[:0], member[None], member[::-1], member.T, member.repeat(2, axis=0)
        return pick([*shapes, np.array(1), member.astype(pick(["f4", "i1", "u8", ">i4", "U3", "?", "c16"]))])
    member = copy.deepcopy(member)
    places = list(_places(member))
    kinds = sorted({path for path, _, _ in places})  # so that a long list is no likelier than one setting
    kind = pick(kinds)
    holder, key = pick([place[1:] for place in places if place[0] == kind])
    if rng.random() < 0.15:
        del holder[key]
    else:
        _, other, elsewhere = pick(places)
        holder[key] = copy.deepcopy(other[elsewhere] if rng.random() < 0.2 else pick(_ODD_VALUES))
    return member


def _places(value, path=""):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        inner = f"{path}.{key if isinstance(key, str) else ''}"
        yield inner, value, key
        yield from _places(value[key], inner)


def use(project):
    if isinstance(project.data, fivetribes.Table):
        seen_of_table(project.data)
    for run in project.runs:
        if isinstance(run, fivetribes.Run):
            with suppress(fivetribes.InputError):
                seen_of_run(run)
                _look_inside(run)
    for study in project.studies:
        if hasattr(study, "report"):
            study.report()
    members_of(project, project.path.parent)  # whatever opens can be saved again


def _look_inside(run):
    if isinstance(tree := run.model, Tree):
        for node in {0, len(tree.nodes) // 2, len(tree.nodes) - 1}:
            rule(tree, node), candidates(tree, run.prepared, node)
    elif run.task.name == "itemsets":
        for found in (run.model.rules, run.model.itemsets):
            found.count_marked(np.arange(len(found)), np.ones(len(run.model.itemsets.names), bool))
            found.top(50)


def small_projects(whole):
    """One for each run and study, with only the members that it needs."""
    for key in ("runs", "studies"):
        for entry in whole.manifest[key]:
            manifest = whole.manifest | {"runs": [], "studies": [], "files": {}, key: [entry]}
            members, waiting = {"project.json": manifest}, [manifest]
            while waiting:
                for name in re.findall(r"\w+/\w+\.(?:json|npy)", json.dumps(waiting.pop())):
                    members[name] = whole.members[name]
                    waiting += [members[name]] * name.endswith(".json")
            yield members


def fuzz(kept, path, rounds, seed):
    opened, outcomes, rng = Opened(FOLDER / f"{kept}.tribes"), Counter(), np.random.default_rng(seed)
    owners = {name: members for members in small_projects(opened) for name in members}
    for members in {id(each): each for each in owners.values()}.values():
        opened.members = members
        use(fivetribes.load(opened.write(path)))
    cap_memory()
    for name, members in owners.items():
        for _ in range(rounds * (3 if name.endswith(".json") else 1)):
            opened.members = members | {name: mutated(members[name], rng)}
            try:
                use(project := fivetribes.load(opened.write(path)))
                whole = not project.problems and all(isinstance(run, fivetribes.Run) for run in project.runs)
                outcomes["opened" if whole else "refused"] += 1
            except fivetribes.InputError:
                outcomes["refused"] += 1
            except Exception:
                outcomes["failed"] += 1
                print(name, traceback.format_exc(limit=-3), file=sys.stderr)
    return outcomes


def main(rounds=1, seed=0, kept="version-1"):
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(fuzz(kept, Path(scratch, "fuzzed.tribes"), int(rounds), int(seed))))


if __name__ == "__main__":
    main(*sys.argv[1:])
