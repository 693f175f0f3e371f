"""Categories and items: one name for "Yes", "yes" and "YES.", and the order in which to list them."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.data.readers.job import Job
from fivetribes.data.spelling import loosely
from fivetribes.translation import tr
from fivetribes.words import joined, listed, quoted

_MOST_SORTED = 30_000  # nobody reads a longer list, and sorting it could not be cancelled
_DIGITS = re.compile(r"([0-9]{1,30})")
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")


def natural_key(text: str) -> tuple[float, str]:
    """Numbers by size, then words with "size 2" before "size 10"."""
    if _NUMBER.fullmatch(text):
        return float(text), text
    return np.inf, _DIGITS.sub(lambda digits: digits[0].zfill(30), text.casefold()) + "\0" + text


def named_once(
    texts: Sequence[str], counts: np.ndarray, where: str, job: Job, merge: bool = True
) -> Steps[tuple[tuple[str, ...], np.ndarray]]:
    """The names in natural order, and each text's position among them: -1 where its count is zero."""
    used = np.flatnonzero(counts)
    stands_for = np.arange(len(texts))
    if merge:
        yield from _merge(texts, counts, used.tolist(), stands_for, where, job)
        used = used[stands_for[used] == used]
    if len(used) <= _MOST_SORTED:
        keys = yield from job.in_slices(
            lambda part: [(*natural_key(texts[i]), i) for i in part], used.tolist()
        )
        yield job.progress
        used = np.array([key[-1] for key in sorted(keys)], np.intp)
    positions = np.full(len(texts), -1, np.int32)
    positions[used] = np.arange(len(used))
    yield job.progress
    names = yield from job.in_slices(
        lambda part: [texts[i] for i in used[part[0] : part[-1] + 1].tolist()], range(len(used))
    )
    return tuple(names), positions[stands_for]


def _merge(
    texts: Sequence[str], counts: np.ndarray, used: list[int], stands_for: np.ndarray, where: str, job: Job
) -> Steps[None]:
    """Point each rarer spelling at the commonest."""
    firsts: dict[str, int] = {}
    leaders = yield from job.in_slices(
        lambda part: [firsts.setdefault(loosely(texts[i]), i) for i in part], used
    )
    if len(firsts) == len(used):
        return
    groups = defaultdict(list)
    for position in np.flatnonzero(np.not_equal(leaders, used)).tolist():
        groups[leaders[position]].append(used[position])
    merged, apart = [], []
    for leader, others in groups.items():
        usual, *rarer = sorted([leader, *others], key=lambda i: (-counts[i], _oddness(texts[i])))
        # In a short code that is common both ways, such as the genotypes AA and Aa, case carries meaning.
        if (
            len(texts[usual]) <= 2
            and counts[rarer[0]] >= max(2, counts[usual] / 4)
            and not _is_answer(texts[usual])
        ):
            apart += [usual, *rarer]
        else:
            stands_for[rarer] = usual
            merged += [(i, usual) for i in rarer]
    if merged:
        pairs = joined(
            tr("{rare} as {usual}", rare=quoted(texts[i]), usual=quoted(texts[usual]))
            for i, usual in merged[:3]
        )
        if (more := len(merged) - 3) > 0:
            job.remark(
                where,
                tr("read {pairs}, and joined {more:,} more likewise.", pairs=pairs, more=more),
            )
        else:
            job.remark(where, tr("read {pairs}.", pairs=pairs))
    if apart:
        spellings = listed(texts[i] for i in apart)
        job.remark(where, tr("kept {spellings} apart, though only their case differs.", spellings=spellings))


def _oddness(text: str) -> tuple[bool, bool]:
    """Settles a tie between spellings."""
    return text.casefold() != loosely(text), text.isupper()


def _is_answer(text: str) -> bool:
    return loosely(text) in ("no", "ok")
