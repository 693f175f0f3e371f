"""FOIL: first-order Horn clauses from facts and examples."""

from fivetribes.contract.plugin import Plugin

PLUGINS: list[Plugin] = []
