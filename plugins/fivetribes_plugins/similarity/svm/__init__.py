"""Support vector machines."""

from fivetribes.contract.plugin import Plugin

PLUGINS: list[Plugin] = []
