"""Why a source does not suit an algorithm, in words that follow its title. Empty where it does."""

from fivetribes.contract.plugin import PICTURES, Plugin
from fivetribes.data.challenge import Challenge
from fivetribes.data.network import Network
from fivetribes.data.pixels import could_be_pixels
from fivetribes.data.table import Table
from fivetribes.running.task_words import FORM_NAMES, KIND_NAMES
from fivetribes.translation import tr


def needs_target(source: Table) -> str:
    too_few = source.target is None and len(source.inputs) < 2
    if too_few and (empty := [column for column in source.columns if column.missing == len(source)]):
        return tr("needs an input and a target, and “{name}” has no values", name=empty[0].name)
    return tr("needs a target: the column to predict") if source.target is None else ""


def needs_pictures(plugin: Plugin, source: Table) -> str:
    if PICTURES in plugin.suits and not could_be_pixels(source):
        return tr("needs pictures: a folder of images, or a table with a numbered column for each pixel")
    return ""


def needs_classes(plugin: Plugin, source: Table) -> str:
    if lack := needs_pictures(plugin, source):
        return lack
    if (target := source.target) and not target.looks_like_classes:
        return tr("predicts classes, and “{name}” is a {kind}", name=target.name, kind=tr(target.kind))
    return needs_target(source)


def needs_number(plugin: Plugin, source: Table) -> str:
    if (target := source.target) and target.kind != "number":
        return tr("predicts numbers, and “{name}” does not hold numbers", name=target.name)
    return needs_target(source)


def suits_anything(plugin: Plugin, source: object) -> str:
    return ""


def needs_network(plugin: Plugin, source: Network | Table) -> str:
    suited = not plugin.suits or source.kind in plugin.suits
    return (
        ""
        if suited
        else tr(
            "needs a network from a BIF file, and this data is {kind}",
            kind=KIND_NAMES[source.kind],
        )
    )


def needs_form(plugin: Plugin, source: Challenge) -> str:
    if source.checked is None:
        return tr("cannot use {title}. {absence}", title=source.title, absence=source.absence.rstrip(".。"))
    if not plugin.suits or source.checked.form in plugin.suits:
        return ""
    suited = tr(" or ").join(FORM_NAMES.get(form, str(form)) for form in plugin.suits)
    return tr(
        "works with {suited}, and {title} has {form}",
        suited=suited,
        title=source.title,
        form=FORM_NAMES[source.checked.form],
    )
