"""Least squares, logistic regression and stepwise selection."""

from fivetribes.contract.plugin import Plugin

PLUGINS: list[Plugin] = []
