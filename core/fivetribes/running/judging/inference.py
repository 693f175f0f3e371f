"""Inference has no right answers to be scored against, so this only checks the model and describes it."""

import math
from typing import Any

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.contract.beliefs import Beliefs
from fivetribes.contract.model import Model
from fivetribes.errors import BadAnswer
from fivetribes.evaluation.scores import Scores
from fivetribes.running.judging import Judge, Words
from fivetribes.translation import tr
from fivetribes.words import counted, short_number


class InferenceJudge(Judge):
    def following(self, steps: Steps[Model], given: Any) -> Steps[Model]:
        model = yield from steps
        self.verify(model, given)
        return model

    def verify(self, model: Model, given: Any) -> None:
        if not isinstance(model, Beliefs):
            raise BadAnswer(tr("An algorithm for inference must return Beliefs."))

    def scoring(self, model: Beliefs, given: Any, rng: np.random.Generator) -> Steps[Scores]:
        yield from ()
        counts = {"nodes": len(model.names), "edges": model.network.arrows, "observed": len(model.observed)}
        known = {} if model.log_evidence is None else {"log_evidence_probability": model.log_evidence}
        return {key: float(count) for key, count in counts.items()} | known

    def words(self, scores: Scores) -> Words:
        observed = scores["observed"]
        variables = counted(scores["nodes"], "variable")
        headline = (
            tr(
                "Probabilities of {variables}, given {observations}",
                variables=variables,
                observations=counted(observed, "observation"),
            )
            if observed
            else tr("Probabilities of {variables}, before any evidence", variables=variables)
        )
        details = [counted(scores["edges"], "arrow")]
        if observed and (log := scores.get("log_evidence_probability")) is not None:
            details.append(tr("the evidence has probability {probability}", probability=_from_logarithm(log)))
        return headline, tuple(details), ""


def _from_logarithm(log: float) -> str:
    return short_number(math.exp(log), 3) if log > -700 else tr("about 1e{log:.0f}", log=log / math.log(10))
