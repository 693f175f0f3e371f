"""A theory is judged by what it derives from the background alone, set against the examples."""

from dataclasses import replace
from typing import Any

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.model import Model
from fivetribes.contract.pauses import quietly
from fivetribes.contract.theory import Theory
from fivetribes.data.facts import Facts, among
from fivetribes.errors import BadAnswer
from fivetribes.evaluation.scores import Scores
from fivetribes.running.judging import Judge, Words
from fivetribes.translation import tr
from fivetribes.words import counted, listed, percent


def deriving(theory: Theory, facts: Facts) -> Steps[Facts]:
    """Examples of the target are kept from it, so that it cannot look the answers up."""
    background = replace(facts, relations=tuple(facts.background))
    derived = yield from quietly(theory.deriving(background), Progress(stage="Deriving facts"))
    return replace(derived, notes=tuple(_cautions(theory, facts)))


def _cautions(theory: Theory, facts: Facts) -> list[str]:
    held = {relation.key for relation in facts.background}
    notes = [tr("{name}: {note}", name=facts.name, note=note) for note in facts.notes]
    if lacking := [key for key in theory.needs() if key not in held]:
        notes.append(
            tr(
                "{name} has no facts of {lacking}, which the clauses use.",
                name=facts.name,
                lacking=listed(lacking),
            )
        )
    return notes


class RelationalJudge(Judge):
    takes_test = True

    def following(self, steps: Steps[Model], given: Facts) -> Steps[Model]:
        model = yield from steps
        self.verify(model, given)
        return model

    def verify(self, model: Model, given: Facts) -> None:
        if not isinstance(model, Theory) or model.target != given.target:
            raise BadAnswer(
                tr("A relational learner must return a Theory whose target is {target}.", target=given.target)
            )

    def scoring(self, model: Theory, given: Facts, rng: np.random.Generator) -> Steps[Scores]:
        derived, examples = (yield from deriving(model, given)).examples.rows, given.examples
        yield Progress(stage="Scoring")
        right, known = int(among(examples.positives, derived).sum()), len(examples.positives)
        closed = not len(examples.negatives)
        wrong = len(derived) - right if closed else int(among(examples.negatives, derived).sum())
        return {
            "precision": right / max(1, right + wrong),
            "recall": right / known,
            "f1": 2 * right / (right + wrong + known),
            "true_positives": float(right),
            "false_positives": float(wrong),
            "false_negatives": float(known - right),
            "derived": float(len(derived)),
            "closed_world": float(closed),
        }

    def test_notes(self, model: Any, test: Facts) -> list[str]:
        return _cautions(model, test)

    def words(self, scores: Scores) -> Words:
        return (
            _headline(scores, tr("the training facts")),
            (_counts(scores), tr("not checked on other facts")),
            "",
        )

    def tested_words(self, training: Scores, scores: Scores, name: str) -> Words:
        before = tr(
            "{precision} and {recall} on the training facts",
            precision=percent(training["precision"]),
            recall=percent(training["recall"]),
        )
        details = (tr("tested on {name}", name=name), _counts(scores), before)
        return _headline(scores, tr("unseen facts")), details, f"F1 {percent(scores['f1'])}"


def _headline(scores: Scores, facts: str) -> str:
    if not scores["true_positives"] + scores["false_positives"]:
        return tr("No example is derived from {facts}", facts=facts)
    return tr(
        "Precision {precision} and recall {recall} on {facts}",
        precision=percent(scores["precision"]),
        recall=percent(scores["recall"]),
        facts=facts,
    )


def _counts(scores: Scores) -> str:
    right, known = scores["true_positives"], scores["true_positives"] + scores["false_negatives"]
    wrong = counted(
        scores["false_positives"], "unlisted fact" if scores["closed_world"] else "negative example"
    )
    return tr(
        "derives {right:,.0f} of {examples} and {wrong}",
        right=right,
        examples=counted(known, "positive example"),
        wrong=wrong,
    )
