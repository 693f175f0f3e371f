"""An algorithm that holds a list of others, as stacking does."""

import numpy as np
import pytest

from fivetribes import Accepts, Field, Inner, Member, Model, Plugin, Progress, Supervised
from fivetribes.contract.discovery import installed
from support import wrapped


class Panelists(Model):
    members: tuple[Member, ...]

    def predict(self, X):
        return np.max([member.predict(X) for member in self.members], axis=0)

    def verify_for(self, features, target):
        for member in self.members:
            member.verify_for(features, target)


class Committee(Supervised):
    accepts = Accepts(missing=True, categories=True, unscaled=True)
    estimators: tuple[Inner, ...] = Field(
        lambda: (Inner.of("cart", max_depth=2), Inner.of("baseline")), title="Members", min_length=1
    )
    extra: str = Field("", advanced=True, pattern=r"^[a-z0-9.-]*$")

    def plugins_used(self):
        return [self.extra] if self.extra else []

    def fit(self, data, rng):
        members = []
        for inner in [*self.estimators, *map(Inner.of, self.plugins_used())]:
            yield Progress(len(members))
            members.append((yield from inner.learning(data, rng)))
        return Panelists(members=members)


COMMITTEE = Plugin("committee", "Committee", ["classification", "regression"], Committee)


@pytest.fixture
def committee(monkeypatch):
    for plugin in (COMMITTEE, *wrapped.fivetribes_plugins()):
        monkeypatch.setitem(installed().plugins, plugin.id, plugin)
