"""Problems that take their parameters from a file or a table. Once posed, they need neither again."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from fivetribes.contract.challenge import ChallengeSpec
from fivetribes.contract.discovery import installed
from fivetribes.contract.problem import Problem
from fivetribes.data.challenge import Challenge
from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.running.posing import definition_class, posed, spec_named
from fivetribes.translation import tr


def posed_by_file(source: Any) -> Challenge | None:
    """None unless it is the path of a file whose ending a problem claims."""
    if not isinstance(source, str | PathLike) or not (path := Path(source).expanduser()).is_file():
        return None
    for spec in installed().of_kind("problem").values():
        if path.suffix.lower() in spec.files:
            try:
                return posed(spec, _problem(spec).from_file(path))
            except OSError as error:
                raise InputError(
                    tr(
                        "{name} cannot be opened: {reason}.",
                        name=path.name,
                        reason=error.strerror or error,
                    )
                ) from None
    return None


def _claimant(table: Table) -> ChallengeSpec | None:
    """The first problem that this table is plainly meant for."""
    return next((spec for spec in table_takers() if _problem(spec).recognises(table)), None)


def posed_on_table(table: Table, settings: Mapping[str, Any]) -> Challenge:
    """`settings` are those such as `problem` and `problem.size`. With no `problem`, the table decides."""
    spec = spec_named("problem", settings["problem"]) if "problem" in settings else _claimant(table)
    if spec is None:
        ways = "".join(
            tr(" For {table}, add --set problem={id}.", table=tr(each.table), id=each.id)
            for each in table_takers()
        )
        raise InputError(
            tr("An optimiser needs an optimisation problem, and this data is a table.{ways}", ways=ways)
        )
    if not spec.table:
        raise InputError(
            tr("Give either data or the problem, not both: {title} takes no table.", title=spec.title)
        )
    given = {name.removeprefix("problem."): value for name, value in settings.items() if name != "problem"}
    return posed(spec, _problem(spec).from_table(table, given) | given)


def can_do_without(spec: ChallengeSpec, table: Table) -> bool:
    """Whether it may invent a case of its own, since this table is not meant for it."""
    return _problem(spec).invents and not _problem(spec).recognises(table)


def table_takers() -> list[ChallengeSpec]:
    return [spec for spec in installed().of_kind("problem").values() if spec.table]


def _problem(spec: ChallengeSpec) -> type[Problem]:
    kind = definition_class(spec)
    assert issubclass(kind, Problem)
    return kind
