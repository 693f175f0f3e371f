"""RIPPER: an ordered list of rules, by sequential covering."""

from fivetribes.contract.plugin import Plugin

PLUGINS: list[Plugin] = []
