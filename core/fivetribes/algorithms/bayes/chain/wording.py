"""A chain in words and in JSON."""

from typing import TYPE_CHECKING, Any

import numpy as np

from fivetribes.algorithms.bayes.tokens import largest, with_chances
from fivetribes.translation import tr
from fivetribes.words import joined, listed, percent, quoted

if TYPE_CHECKING:
    from fivetribes.algorithms.bayes.chain.model import Chain

_MOST_NAMED, _MOST_IN_MATRIX, _MOST_IN_TEXT, _LISTED = 1000, 100, 20, 6


def summary_of(chain: "Chain") -> dict[str, Any]:
    names, shares = chain.answers, chain.long_run.shares
    commonest = np.argsort(-shares, kind="stable")[:_MOST_NAMED].tolist()
    found = {
        "states": len(names),
        "order": chain.contexts.order,
        "stationary": {names[state]: float(shares[state]) for state in commonest},
        "stationary_unique": chain.long_run.closed == 1,
        "after": list(chain.after),
        "next": chain.next_after(chain.after, _MOST_NAMED),
        "sample": list(chain.sampled),
    }
    if len(names) <= _MOST_IN_MATRIX:
        rows = chain.transitions_among(np.arange(len(names))).tolist()
        found["start"] = chain.next_after(())
        found["transitions"] = {
            name: dict(zip(names, row, strict=True)) for name, row in zip(names, rows, strict=True)
        }
    return found


def written_out(chain: "Chain") -> str:
    lines = [tr("A Markov chain of {caption}", caption=chain.caption())]
    for state in largest(chain.tokens, _MOST_IN_TEXT).tolist():
        name, share = chain.answers[state], round(chain.long_run.shares[state], 6)
        lines += [
            "",
            tr("{name}: {share} of the time in the long run", name=quoted(name), share=percent(share)),
            "    " + tr("then  {chances}", chances=with_chances(chain.next_after([name], _LISTED))),
        ]
    if len(chain.answers) > _MOST_IN_TEXT:
        lines += ["", tr("… and {count:,} more", count=len(chain.answers) - _MOST_IN_TEXT)]
    states, chances = joined(map(quoted, chain.after)), with_chances(chain.next_after(chain.after, _LISTED))
    lines += [
        "",
        tr("After {states}: {chances}", states=states, chances=chances)
        if chain.after
        else tr("At the start: {chances}", chances=chances),
    ]
    if chain.sampled:
        lines.append(tr("A sample from there: {sampled}", sampled=" → ".join(chain.sampled)))
    return "\n".join(lines)


def notes_on(chain: "Chain") -> list[str]:
    notes = []
    if len(chain.dead_ends):
        dead, first = listed(chain.answers[state] for state in chain.dead_ends), chain.dead_ends[0]
        stays = chain.counts.row_totals[first + 1] > 0
        then = (
            tr("stays there")
            if stays
            else tr("moves on at random")
            if chain.smoothing
            else tr("begins again")
        )
        notes.append(
            tr("Nothing ever followed {dead}. At such a dead end, the chain {then}.", dead=dead, then=then)
        )
    if chain.long_run.closed > 1:
        notes.append(
            tr(
                "The stationary distribution is not unique: there are {closed:,} states or groups that the "
                "chain never leaves. The one given is reached from where the sequences start.",
                closed=chain.long_run.closed,
            )
        )
    if not chain.long_run.exact:
        notes.append(
            tr("The stationary distribution is approximate: the chain is huge, or mixes very slowly.")
        )
    if unknown := [name for name in chain.after if name not in chain.positions]:
        notes.append(
            tr(
                "The prediction and the sample take {unknown} as a gap: it is not in the data.",
                unknown=listed(unknown),
            )
        )
    return notes
