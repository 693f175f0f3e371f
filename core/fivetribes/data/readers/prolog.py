"""Facts and examples from Prolog text. See docs/foil.md."""

import re
from collections import defaultdict
from functools import reduce
from pathlib import PurePath

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.data.facts import MOST_ARGUMENTS, NEGATIVE, PLAIN, POSITIVE, Facts, Relation, row_keys
from fivetribes.data.readers.job import Job, located
from fivetribes.data.readers.prolog_terms import GAP, MOST_NESTING, Compound, Directive, Parser
from fivetribes.data.readers.text import Text
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import counted, quoted

SUFFIXES = (".pl", ".pro", ".facts")
MOST_BYTES = 50_000_000
MOST_FACTS = 1_000_000
MOST_RELATIONS = 1000

_FACTS_PER_PAUSE = 2000
_WRAPPERS = {"pos": POSITIVE, "positive": POSITIVE, "neg": NEGATIVE, "negative": NEGATIVE}
# Aleph's files put their examples between such directives.
_SECTIONS = {"begin_in_pos": POSITIVE, "begin_in_neg": NEGATIVE, "end_in_pos": PLAIN, "end_in_neg": PLAIN}
_BRACKETS = r"[(（](?:[^()（）]|{})*+[)）]"
# A heading such as `height(cm),weight(kg)` has no full stop after its first brackets.
_OPENING = re.compile(
    GAP
    + r"(?:[:?]-\s*+[a-z]|(?:[-+]|\\\+|not\s)?\s*+(?:[^\W\d]\w*+|'[^'\n]++')\s?"
    + reduce(lambda inner, _: _BRACKETS.format(inner), range(MOST_NESTING), "(?!)")
    + r"\s*+(?:[.。．](?![,;\t\d])|:-))",
    re.DOTALL,
)


def is_prolog(text: Text) -> bool:
    return text.suffix in SUFFIXES or bool(_OPENING.match(text.first))


def read_facts(text: Text, job: Job) -> Steps[Facts]:
    whole = yield from text.whole(MOST_BYTES, tr("facts"), tr("Keep fewer facts."))
    if job.glance and text.size > len(whole.encode()):  # the last fact may be cut in two
        return Facts((), (), "")
    codes, cells = yield from _collecting(whole, job)
    if not cells:
        raise InputError(tr("{name} holds no facts. Write them like this: parent(ann, bob).", name=job.name))
    constants, relations, repeats = tuple(codes), [], 0
    for (name, arity), held in cells.items():
        yield job.progress
        table = np.array(held, np.int32).reshape(-1, arity + 1)
        relation, repeated, disputed = _each_once(name, table[:, 1:], table[:, 0].astype(np.int8))
        relations.append(relation)
        repeats += repeated
        if len(disputed):
            example = quoted(str(Compound(name, tuple(constants[code] for code in disputed[0]))))
            job.notes.append(
                tr(
                    "Left out {examples} marked both true and false, such as {example}.",
                    examples=counted(len(disputed), "example"),
                    example=example,
                )
            )
    if repeats:
        job.notes.append(tr("Left out {facts}.", facts=counted(repeats, "repeated fact")))
    target = _guessed_target(relations, PurePath(job.name).stem)
    return Facts(constants, tuple(relations), target.key, name=job.name, notes=tuple(job.notes))


def _collecting(text: str, job: Job) -> Steps[tuple[dict[str, int], dict[tuple[str, int], list[int]]]]:
    """Each constant's code and, for each relation, a mark and then the codes of one fact after another."""
    parser, codes, section = Parser(text, job.name), dict[str, int](), PLAIN
    cells, skipped = defaultdict[tuple[str, int], list[int]](list), defaultdict[bool, list[int]](list)
    for count, (term, at) in enumerate(parser.statements(), 1):
        if not count % _FACTS_PER_PAUSE:
            yield Progress(at, len(text), stage="Reading")
        if count > MOST_FACTS:
            raise InputError(
                tr(
                    "{name} has more than {most_facts:,} facts, which is the limit.",
                    name=job.name,
                    most_facts=MOST_FACTS,
                )
            )
        if isinstance(term, Directive) and term.first_word in _SECTIONS:
            section = _SECTIONS[term.first_word]
            continue
        if not isinstance(term, Compound):
            skipped[isinstance(term, Directive)].append(at)
            continue
        mark, first = section, term.arguments[0] if len(term.arguments) == 1 else None
        if term.name in _WRAPPERS and isinstance(first, Compound):
            mark, term = _WRAPPERS[term.name], first
        if not term.name:
            raise parser.refusal(at, tr("holds a list where a fact should be, such as parent(ann, bob)."))
        if (arity := len(term.arguments)) > MOST_ARGUMENTS:
            raise parser.refusal(
                at,
                tr(
                    "has {arity:,} arguments, and the limit is {most_arguments}.",
                    arity=arity,
                    most_arguments=MOST_ARGUMENTS,
                ),
            )
        cells[term.name, arity] += [mark, *[codes.setdefault(str(a), len(codes)) for a in term.arguments]]
        if len(cells) > MOST_RELATIONS:
            raise parser.refusal(
                at,
                tr(
                    "brings more than {most_relations:,} relations, which is the limit.",
                    most_relations=MOST_RELATIONS,
                ),
            )
    for directives, places in skipped.items():
        what = counted(len(places), "directive" if directives else "lone name")
        first = tr("line {line}", line=parser.line_of(places[0]))
        job.notes.append(tr("Skipped {what}.", what=located(what, len(places), first)))
    return codes, cells


def _each_once(name: str, rows: np.ndarray, marks: np.ndarray) -> tuple[Relation, int, np.ndarray]:
    """Also how many were repeats, and those said to be both true and false, which are left out."""
    _, firsts, groups = np.unique(row_keys(rows), return_index=True, return_inverse=True)
    plain, positive, negative = (
        np.bincount(groups[marks == mark], minlength=len(firsts)) > 0 for mark in (PLAIN, POSITIVE, NEGATIVE)
    )
    disputed = negative & (plain | positive)
    kept = np.sort(firsts[~disputed])
    merged = np.where(plain[groups[kept]], PLAIN, marks[kept]).astype(np.int8)
    return (
        Relation(name, rows[kept], merged),
        len(rows) - len(firsts) - int(disputed.sum()),
        rows[firsts[disputed]],
    )


def _guessed_target(relations: list[Relation], stem: str) -> Relation:
    """One with marked examples; then the one that the file is named after, the most marked, or the last."""

    def claim(relation: Relation) -> tuple[bool, bool, int]:
        marked = len(relation.rows) - len(relation.plain) if len(relation.positives) else 0
        return marked > 0, relation.name.casefold() == stem.casefold(), marked

    return max(reversed(relations), key=claim)
