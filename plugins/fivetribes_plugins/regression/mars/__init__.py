"""Multivariate adaptive regression splines."""

from fivetribes.contract.plugin import Plugin

PLUGINS: list[Plugin] = []
