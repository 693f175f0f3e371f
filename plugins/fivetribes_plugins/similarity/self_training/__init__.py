"""Self-training around any classifier."""

from fivetribes.contract.plugin import Plugin

PLUGINS: list[Plugin] = []
