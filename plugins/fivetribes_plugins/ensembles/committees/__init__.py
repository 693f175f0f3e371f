"""Bagging, AdaBoost and stacking, around any learner."""

from fivetribes.contract.plugin import Plugin

PLUGINS: list[Plugin] = []
