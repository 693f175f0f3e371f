"""Gradient boosting on histograms."""

from fivetribes.contract.plugin import Plugin

PLUGINS: list[Plugin] = []
