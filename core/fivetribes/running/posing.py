"""From the id of a problem or an environment, and its parameters, to a source that runs can use."""

import sys
from collections.abc import Collection, Mapping
from typing import Any

from fivetribes.contract.algorithm import Parameters
from fivetribes.contract.challenge import KINDS, ChallengeSpec
from fivetribes.contract.discovery import Catalogue, installed
from fivetribes.contract.environment import Environment
from fivetribes.contract.fields import values_of
from fivetribes.contract.problem import Objective, Problem
from fivetribes.contract.world import World
from fivetribes.data.challenge import Challenge
from fivetribes.errors import InputError, unknown_name
from fivetribes.lazy import load
from fivetribes.translation import tr
from fivetribes.words import joined

# For each kind, what its authors subclass and what algorithms are given.
_CLASSES: dict[str, tuple[type[Parameters], Any]] = {
    "problem": (Problem, Objective),
    "environment": (Environment, World),
}


def definition_class(spec: ChallengeSpec) -> type[Parameters]:
    """Import it. If that fails, it is the plugin's problem alone."""
    base = _CLASSES[spec.kind][0]
    failed = tr("The {kind} “{id}” could not be loaded", kind=tr(spec.kind), id=spec.id)
    try:
        found = load(spec.definition)
    except (Exception, SystemExit) as error:
        raise InputError(tr("{failed}: {error!r}", failed=failed, error=error)) from error
    if not (isinstance(found, type) and issubclass(found, base)):
        raise InputError(
            tr(
                "{failed}: {definition} is no {base}.",
                failed=failed,
                definition=spec.definition,
                base=base.__name__,
            )
        )
    return found


def posed(spec: ChallengeSpec, parameters: Mapping[str, Any]) -> Challenge:
    kind = definition_class(spec)
    try:
        definition = kind.configured(parameters)
    except InputError as error:
        raise InputError(tr("{title}: {error}", title=spec.title, error=error)) from None
    return _challenge(spec.kind, spec, definition)


def _challenge(kind: str, spec: ChallengeSpec | None, definition: Parameters) -> Challenge:
    values = definition.model_dump(mode="json", serialize_as_any=True)
    checked = _CLASSES[kind][1](definition)
    if spec is not None:
        return Challenge(kind, spec.id, spec.title, values, spec, definition, checked)
    title = type(definition).__name__
    note = tr(
        "No plugin announces {title}, so a project can list runs on it but cannot open them.", title=title
    )
    return Challenge(kind, "", title, values, None, definition, checked, notes=(note,))


def recalled(kind: str, id: str, title: str, parameters: dict[str, Any], catalogue: Catalogue) -> Challenge:
    """One that a project names. It is kept as it was found even if it cannot be used here."""
    if (spec := catalogue.challenges.get(id)) is None or spec.kind != kind:
        why = catalogue.absence(id) or tr("is not installed")
        absence = tr(
            "The plugin for the {kind} “{id}” {absence}.", kind=tr(kind), id=id or title, absence=why
        )
    else:
        try:
            return posed(spec, parameters)
        except InputError as error:
            absence = str(error)
    return Challenge(kind, id, title, parameters, absence=absence, notes=(absence,))


def split_parameters(given: Mapping[str, Any], own: Collection[str]) -> tuple[dict[str, Any], dict[str, Any]]:
    """An algorithm's own, and those such as `environment` and `environment.size`."""
    kinds = [kind for kind in KINDS if kind not in own]
    posing = {name: value for name, value in given.items() if name.partition(".")[0] in kinds}
    return {name: value for name, value in given.items() if name not in posing}, posing


def asked_for(settings: Mapping[str, Any], data: Any) -> Challenge | None:
    """The one that these settings name, or that `data` is. None if neither has to do with one."""
    kinds = {name.partition(".")[0] for name in settings} | {_kind_of(data)} - {None}
    if not kinds:
        return None
    if len(kinds) > 1:
        raise InputError(tr("Choose a problem or an environment, not both."))
    kind = str(kinds.pop())
    if isinstance(data, Challenge) and settings.get(kind) == data.id:  # a file's own, named again
        settings = {name: value for name, value in settings.items() if name != kind}
    if data is not None and (kind in settings or _kind_of(data) is None):
        raise InputError(tr("Give either data or the {kind}, not both.", kind=tr(kind)))
    values = {name.partition(".")[2]: value for name, value in settings.items() if name != kind}
    wanted = settings.get(kind, data)
    if wanted is None:
        raise InputError(tr("Name the {kind} as well. {choices}", kind=tr(kind), choices=choices_of(kind)))
    if _kind_of(wanted) != kind:
        return posed(spec_named(kind, wanted), values)
    if not isinstance(wanted, Challenge):
        return _challenge(kind, _spec_of(wanted), wanted.configured(values_of(wanted) | values))
    if wanted.definition is None:
        raise InputError(wanted.absence)
    return changed(wanted, wanted.values | values) if values else wanted


def changed(challenge: Challenge, parameters: Mapping[str, Any]) -> Challenge:
    """The same problem or environment with these parameters."""
    assert challenge.definition is not None
    return _challenge(challenge.kind, challenge.spec, challenge.definition.configured(parameters))


def choices_of(kind: str) -> str:
    ids = joined(installed().of_kind(kind))
    return (
        tr("The choices are: {ids}.", ids=ids)
        if ids
        else tr("No {kind} is installed; they come with plugins.", kind=tr(kind))
    )


def _kind_of(value: Any) -> str | None:
    if isinstance(value, Challenge):
        return value.kind
    return next((kind for kind, (base, _) in _CLASSES.items() if isinstance(value, base)), None)


def spec_named(kind: str, name: Any) -> ChallengeSpec:
    if not isinstance(name, str | int):
        raise InputError(tr("Name the {kind} by its id. {choices}", kind=tr(kind), choices=choices_of(kind)))
    specs, name = installed().of_kind(kind), str(name)
    if (other := installed().challenges.get(name)) is not None and other.kind != kind:
        raise InputError(
            tr(
                "“{name}” is no {kind}. Give it as {other}={name}.",
                name=name,
                kind=tr(kind),
                other=other.kind,
            )
        )
    if (spec := specs.get(name) or specs.get(name.lower())) is None:
        if absence := installed().absence(name):
            raise InputError(
                tr("The plugin for “{name}” {absence}. See `fivetribes plugins`.", name=name, absence=absence)
            )
        raise unknown_name(kind, name, specs)
    return spec


def _spec_of(definition: Parameters) -> ChallengeSpec | None:
    """Nothing is imported to see, so a broken namesake does no harm."""
    for spec in installed().of_kind(str(_kind_of(definition))).values():
        module, _, name = str(spec.definition).partition(":")
        if type(definition) in (spec.definition, getattr(sys.modules.get(module), name, None)):
            return spec
    return None
