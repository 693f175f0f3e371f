"""A search for the best model within a time budget."""

from fivetribes.contract.plugin import Plugin

PLUGINS: list[Plugin] = []
