"""Imports a plugin, asks it for its records and checks them."""

import sys
import traceback
from collections.abc import Iterable
from contextlib import redirect_stdout
from dataclasses import replace
from functools import reduce
from importlib import import_module
from typing import NamedTuple

import pluggy

from fivetribes.contract import plugin as specification
from fivetribes.contract.challenge import ChallengeSpec, EnvironmentSpec, ProblemSpec
from fivetribes.contract.plugin import API, PROJECT, Plugin, ViewSpec
from fivetribes.translation import tr


class Unfit(Exception):
    """A plugin breaks the contract. The message says how, and a traceback would add nothing."""


class Fault(NamedTuple):
    summary: str  # follows "The plugin “name” "
    details: str = ""

    @classmethod
    def of(cls, error: BaseException) -> "Fault":
        if isinstance(error, Unfit):
            return cls(tr("could not be loaded: {error}.", error=error))
        said = f"{type(error).__name__}: {error}".removesuffix(": ").splitlines()[0][:300]
        whole = traceback.TracebackException.from_exception(error)
        while whole.stack and _is_plumbing(whole.stack[0].filename):
            del whole.stack[0]
        return cls(tr("could not be loaded: {said}", said=said), "".join(whole.format()))


def _is_plumbing(file: str) -> bool:
    ours = file.startswith(__file__.removesuffix("hooks.py"))
    return ours or "importlib" in file or "pluggy" in file


def plugins_of(reference: str) -> list[Plugin | ChallengeSpec]:
    module, _, inside = reference.partition(":")
    # A manager for each: a shared hook call would stop at the first plugin that raises.
    manager = pluggy.PluginManager(PROJECT)
    manager.add_hookspecs(specification)
    with redirect_stdout(sys.stderr):  # standard output may be JSON or CSV
        manager.register(reduce(getattr, filter(None, inside.split(".")), import_module(module)), reference)
        answers = manager.hook.fivetribes_plugins()
        if not all(isinstance(answer, Iterable) for answer in answers):
            raise Unfit(tr("its hook must return a list, as in “return [Plugin(…)]”"))
        plugins = [plugin for answer in answers for plugin in answer]
    if not answers:
        raise Unfit(tr("no fivetribes_plugins hook marked @hookimpl returned anything"))
    for plugin in plugins:
        _check(plugin)
    return list(map(_translated, plugins))


def _translated(plugin: Plugin | ChallengeSpec) -> Plugin | ChallengeSpec:
    title = tr(plugin.title)
    if isinstance(plugin, Plugin) and title != plugin.title:
        plugin = replace(plugin, aliases=(*plugin.aliases, plugin.title))
    return replace(plugin, title=title, summary=tr(plugin.summary))


def _check(plugin: object) -> None:
    if not isinstance(plugin, Plugin | ProblemSpec | EnvironmentSpec):
        raise Unfit(tr("the hook must return Plugin records, not {name}", name=type(plugin).__name__))
    if plugin.api != API:
        raise Unfit(
            tr(
                "it needs version {wanted!r} of the plugin API, and this app has version {ours}",
                wanted=plugin.api,
                ours=API,
            )
        )
    if not isinstance(plugin, Plugin):  # the others check themselves as they are made
        return
    if isinstance(plugin.tasks, str) or not plugin.tasks:
        raise Unfit(tr("tasks must be a list of task names"))
    texts = (plugin.id, plugin.title, plugin.family, plugin.summary, *plugin.tasks)
    if not all(isinstance(text, str) for text in texts):
        raise Unfit(tr("id, title, family, summary and each task must be text"))
    if not all(isinstance(view, ViewSpec) for view in plugin.views):
        raise Unfit(tr("views must be ViewSpec records"))
    code = (plugin.algorithm, plugin.panel, plugin.worker, *(view.widget for view in plugin.views))
    if not all(isinstance(each, str | type) for each in code):
        raise Unfit(tr('algorithm, panel, worker and each widget must be a class or "module:Class"'))
