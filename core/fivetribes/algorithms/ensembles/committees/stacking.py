"""Stacking: several learners, and one more that learns how far to trust each."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, ClassVar, NamedTuple

import numpy as np

from fivetribes.algorithms.ensembles.committees.blending import blend_weights
from fivetribes.algorithms.ensembles.committees.committee import ANY_DATA, error_of
from fivetribes.algorithms.ensembles.committees.stack import Stack, vote_columns, vote_features
from fivetribes.contract.algorithm import Accepts, Field, Progress, Steps, Supervised
from fivetribes.contract.memory import require_room_by_class
from fivetribes.contract.pauses import quietly
from fivetribes.contract.threads import together
from fivetribes.data.dataset import Dataset
from fivetribes.errors import InputError
from fivetribes.evaluation.predictions import naive_guess
from fivetribes.evaluation.splits import Split, row_folds
from fivetribes.running.inner import Inner, Member, unsuited
from fivetribes.translation import tr

_STAGE = "Cross-validating members"
_MOST_MEMBERS = 50
_MOST_ROWS_FOR_PAIRS = 5000  # the time of methods that compare rows grows with their square


class _Studied(NamedTuple):
    member: Member  # from all the rows
    votes: np.ndarray  # for each row, from a model that never saw it
    remarks: list[str]


class Stacking(Supervised):
    accepts: ClassVar[Accepts] = ANY_DATA
    quick_settings: ClassVar[Mapping[str, Any]] = {"folds": 2}

    estimators: tuple[Inner, ...] | None = Field(
        None,
        title="Learners",
        description="Those that make different mistakes combine best.",
        if_none="Automatic: boosted trees, a linear model, nearest neighbours and a support vector machine",
        min_length=1,
        max_length=_MOST_MEMBERS,
    )
    final_estimator: Inner | None = Field(
        None,
        title="Combine with",
        description="It learns from the learners' predictions. A weighted average is hard to overfit.",
        if_none="Weighted average",
    )
    folds: int = Field(
        5,
        title="Inner folds",
        description="The rows are cut into this many parts, and each is predicted from the rest.",
        search=[2, 3, 5, 10],
        ge=2,
        le=100,
    )

    @property
    def reads_texts(self) -> bool:
        return any(each.parameters.reads_texts for each in self.estimators or ())

    def plugins_used(self) -> Iterable[str]:
        return () if self.estimators else ("gradient-boosting", "logistic", "ols", "knn", "svm")

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[Stack]:
        """Wolpert, "Stacked generalization" (1992)."""
        learners, final = self.estimators or _usual_learners(data), self.final_estimator
        for inner in filter(None, [*learners, final]):
            if not inner.suits(data):
                raise unsuited(inner.plugin)
        require_room_by_class(len(data), len(data.classes), len(learners) + 2)
        deal = row_folds(data, self.folds, rng)
        folds = int(deal.max()) + 1 if len(data) > 1 else 0
        splits, total = [Split(deal, fold) for fold in range(folds)], len(learners) + (final is not None)

        guess = yield from quietly(_studying(Inner.of("baseline"), data, [], rng.spawn(1)[0]))
        first = _blended([guess], [error_of(guess.votes, data.y, data.weights)], data, folds)
        yield Progress(0, total, model=first.model_copy, stage=_STAGE)  # so that Stop has something to give

        studied: list[_Studied] = []
        left_out: list[str] = []
        errors: list[float] = []
        for step, (inner, stream) in enumerate(zip(learners, rng.spawn(len(learners)), strict=True)):
            pause = Progress(step, total, stage=_STAGE)
            try:
                studied.append((yield from quietly(_studying(inner, data, splits, stream), pause)))
            except InputError as error:
                if self.estimators or (step + 1 == len(learners) and not studied):
                    raise InputError(tr("{title}: {note}", title=inner, note=error)) from None
                left_out.append(tr("{inner} was left out. {error}", inner=inner, error=error))
                continue
            errors.append((yield from quietly(_judging_blend(studied, data, splits), pause)))
            stack = _blended(studied, errors, data, folds)
            yield Progress(step + 1, total, {"error": stack.error}, stack.model_copy, _STAGE)

        if final is not None:
            pause = Progress(total - 1, total, stage=_STAGE)
            stack = yield from quietly(_topping(stack, final, studied, data, splits, rng), pause)
            yield Progress(total, total, {"error": stack.error}, stack.model_copy, _STAGE)
        return stack.model_copy(update={"remarks": (*left_out, *stack.remarks)})


def _usual_learners(data: Dataset) -> list[Inner]:
    linear = Inner.of("logistic" if data.classes else "ols", penalty="ridge")
    by_pairs = ["knn", "svm"] if len(data) <= _MOST_ROWS_FOR_PAIRS else ["mlp"]
    return [linear, Inner.of("gradient-boosting"), *map(Inner.of, by_pairs)]


def _studying(inner: Inner, data: Dataset, splits: list[Split], rng: np.random.Generator) -> Steps[_Studied]:
    """Learn from all the rows, and vote on each fold after learning from the others."""
    votes, refusals = np.empty((len(data), len(data.classes)) if data.classes else len(data)), {}
    votes[:] = naive_guess(data)  # for want of folds

    def voting(split: Split, stream: np.random.Generator) -> Steps[None]:
        training, held = (yield from split.taking(data)), (yield from data.taking(split.held))
        try:
            votes[split.held] = yield from (yield from inner.learning(training, stream)).voting(held.X)
        except InputError as error:
            votes[split.held], refusals[split.fold] = naive_guess(training), error

    own, *streams = rng.spawn(1 + len(splits))
    jobs: list[Steps[Any]] = [inner.learning(data, own), *map(voting, splits, streams)]
    member, *_ = yield from together(jobs, _STAGE)
    if not refusals:
        return _Studied(member, votes, [])
    folds, reason = len(splits), refusals[min(refusals)]
    remark = tr(
        "{inner} refused {count} of {folds} folds, and was given a naive guess there. {reason}",
        inner=inner,
        count=len(refusals),
        folds=folds,
        reason=reason,
    )
    return _Studied(member, votes, [remark])


def _judging_blend(studied: list[_Studied], data: Dataset, splits: list[Split]) -> Steps[float]:
    """The error of the best weights, judged on each fold after being fitted to the others."""
    votes, y, weights = [each.votes for each in studied], data.y, data.weights
    blended = votes[0].copy()
    for split in splits:
        rows, held = split.training, split.held
        shares = blend_weights(
            [each[rows] for each in votes], y[rows], None if weights is None else weights[rows]
        )
        blended[held] = sum(share * each[held] for share, each in zip(shares, votes, strict=True))
        yield Progress()
    return error_of(blended, y, weights)


def _blended(studied: list[_Studied], errors: list[float], data: Dataset, folds: int) -> Stack:
    votes, y, weights = [each.votes for each in studied], data.y, data.weights
    return Stack(
        members=tuple(each.member for each in studied),
        weights=blend_weights(votes, y, weights),
        member_errors=np.array([error_of(each, y, weights) for each in votes]),
        blend_errors=np.array(errors),
        error=errors[-1],
        folds=folds,
        remarks=tuple(remark for each in studied for remark in each.remarks),
    )


def _topping(
    stack: Stack,
    final: Inner,
    studied: list[_Studied],
    data: Dataset,
    splits: list[Split],
    rng: np.random.Generator,
) -> Steps[Stack]:
    """The stack with a final learner, whose inputs are the out-of-fold votes."""
    X, features = vote_columns([each.votes for each in studied]), vote_features(len(studied), data.target)
    try:
        top = yield from _studying(final, replace(data, X=X, features=features, texts={}), splits, rng)
    except InputError as error:
        raise InputError(
            tr("{final}, which combines the learners: {error}", final=final, error=error)
        ) from None
    changes = {
        "final": top.member,
        "weights": np.ones(len(studied)),
        "remarks": (*stack.remarks, *top.remarks),
    }
    return stack.model_copy(update=changes | {"error": error_of(top.votes, data.y, data.weights)})
