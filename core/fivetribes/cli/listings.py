"""What the terminal shows of an algorithm's parameters, and of data."""

import json
from collections.abc import Iterable
from typing import Any, Literal, get_args, get_origin

from fivetribes.cli.output import columns, notes, show
from fivetribes.contract.algorithm import Parameters
from fivetribes.contract.challenge import ChallengeSpec
from fivetribes.contract.fields import settings_inside
from fivetribes.contract.plugin import Plugin
from fivetribes.data.baskets import Baskets
from fivetribes.data.challenge import Challenge
from fivetribes.data.facts import Facts
from fivetribes.data.network import LISTING_KEYS, Network
from fivetribes.data.pixels import without_pixels
from fivetribes.data.summary import RELATION_KEYS, describe, relation_rows
from fivetribes.running.inner import Inner
from fivetribes.running.tasks import Source
from fivetribes.translation import tr, tr_in
from fivetribes.words import counted, joined, percent

_HEADINGS = {
    "name": tr("name"),
    "arity": tr("arity"),
    "role": tr("role"),
    "facts": tr("facts"),
    "positives": tr("positives"),
    "negatives": tr("negatives"),
    "variable": tr("variable"),
    "states": tr("states"),
    "parents": tr_in("network", "parents"),
}


def parameters(plugin: Plugin | ChallengeSpec, algorithm: type[Parameters], prefix: str = "") -> None:
    print(tr("{title}. {summary}", title=plugin.title, summary=plugin.summary).rstrip())
    _fields(algorithm, prefix)


def _fields(kind: type[Parameters], prefix: str, given: Parameters | None = None) -> None:
    """With their defaults or the `given` values. The parameters of algorithms inside follow."""
    for name, field in kind.model_fields.items():
        value = field.get_default(call_default_factory=True) if given is None else getattr(given, name)
        held = {path: each for path, each in settings_inside(name, value).items() if isinstance(each, Inner)}
        choices = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
        if held:
            choices = (
                tr("an id from `fivetribes list`") if name in held else tr("ids, with commas between"),
            )
        default = json.dumps(",".join(each.id for each in held.values()) or value, default=str)
        print(f"\n{prefix}{name}={default}" + (f"  ({', '.join(map(str, choices))})" if choices else ""))
        if field.title or field.description:
            print(
                tr(
                    "    {title}. {description}",
                    title=field.title or name,
                    description=field.description or "",
                ).rstrip()
            )
        for path, each in held.items():
            _fields(type(each.parameters), f"{prefix}{path}.", each.parameters)


def inspection(source: Source) -> None:
    if isinstance(source, Challenge):
        return columns(source.facts)
    if isinstance(source, Facts):
        show(_sized(source, *source.sizes), "")
        return columns(
            [
                _headings(RELATION_KEYS),
                *(
                    (name, str(arity), tr(str(role)), *map(str, counts))
                    for name, arity, role, *counts in relation_rows(source)
                ),
            ]
        )
    if isinstance(source, Network):
        show(_sized(source, *source.sizes), "")
        return columns([_headings(LISTING_KEYS), *map(source.listing, range(len(source)))])
    if isinstance(source, Baskets):
        return show(_sized(source, counted(len(source), "basket"), counted(len(source.names), "item")))
    show(_sized(source, counted(len(source), "row")), "")
    rows: list[tuple[str, ...]] = [
        (c.name, tr(c.kind), tr(c.role), f"{c.missing:,}", describe(c))
        for c in without_pixels(source).columns
    ]
    if pixels := source.columns[len(rows) :]:
        kinds, roles = (
            joined(map(tr, dict.fromkeys(each)))
            for each in zip(*((c.kind, c.role) for c in pixels), strict=True)
        )
        rows.append(
            (f"{pixels[0].name} … {pixels[-1].name}", kinds, roles, "0", counted(len(pixels), "column"))
        )
    columns([(tr("column"), tr("kind"), tr("role"), tr("missing"), tr("values")), *rows])


def _sized(source: Source, *sizes: str) -> str:
    return tr("{title}: {value}", title=source.name, value=joined(sizes))


def _headings(keys: Iterable[str]) -> list[str]:
    return [_HEADINGS[key] for key in keys]


def exploration(found: dict[str, Any]) -> None:
    notes(found["notes"])
    sections = {
        tr("How much each column tells about the target, from 0 to 1"): [
            (each["column"], f"{each['score']:.3f}") for each in found["ranking"]
        ],
        tr("Strongest correlations"): [
            (*each["columns"], f"{each['pearson']:+.3f}") for each in found["correlations"]
        ],
        tr("Share of the variance in each principal component"): [
            (str(number), percent(share)) for number, share in enumerate(found["variance_shares"], 1)
        ],
    }
    for title, rows in sections.items():
        if rows:
            print(f"\n{title}")
            columns(rows)
