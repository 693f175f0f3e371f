"""Clusters are judged by their silhouette, and against a known class where the table has one."""

from typing import TYPE_CHECKING

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.contract.clustering import Clustering
from fivetribes.contract.model import Model
from fivetribes.contract.soundness import Damaged
from fivetribes.data.dataset import Dataset
from fivetribes.errors import BadAnswer
from fivetribes.evaluation.scores import Scores
from fivetribes.running.clusters import agreement_of, silhouettes_of
from fivetribes.running.judging import Judge, Words
from fivetribes.translation import tr
from fivetribes.words import counted

if TYPE_CHECKING:
    from fivetribes.running.run import Run

# The least silhouette for each, after Kaufman and Rousseeuw.
_GRADES = (
    (0.7, tr("tight and far apart")),
    (0.5, tr("fairly compact")),
    (0.25, tr("loose")),
    (-np.inf, tr("not compact")),
)


class ClusteringJudge(Judge):
    def following(self, steps: Steps[Model], given: Dataset) -> Steps[Model]:
        model = yield from steps
        self.verify(model, given)
        return model

    def verify(self, model: Model, given: Dataset) -> None:
        if not isinstance(model, Clustering) or model.labels.shape != (len(given),):
            raise BadAnswer(
                tr(
                    "A clusterer must return a Clustering with an int32 label for each of {count:,} rows.",
                    count=len(given),
                )
            )
        try:
            Clustering.verify(model)
        except Damaged:
            raise BadAnswer(
                tr(
                    "A clusterer must return a Clustering with an int32 label for each of {count:,} rows: "
                    "its cluster from 0, or -1 for noise.",
                    count=len(given),
                )
            ) from None

    def judging(self, run: "Run") -> Steps[Scores]:
        model = run.model
        assert isinstance(model, Clustering)
        scores = {"clusters": float(np.count_nonzero(model.sizes)), "noise": float(model.noise)}
        if widths := (yield from silhouettes_of(run, model)):
            scores["silhouette"] = widths.mean
        if widths.sampled:
            scores["silhouette_sample"] = float(len(widths))
        agreement = agreement_of(run, model)
        return scores | (agreement.scores() if agreement else {})

    def words(self, scores: Scores) -> Words:
        if not scores["clusters"]:
            return tr("Found no cluster: every row is noise"), (), ""
        found, noise = counted(scores["clusters"], "cluster"), counted(scores["noise"], "row")
        details, score = [tr("a silhouette needs two clusters or more")], ""
        if (width := scores.get("silhouette")) is not None:
            score, grade = (
                tr("silhouette {width:z.2f}", width=width),
                next(word for least, word in _GRADES if width >= least),
            )
            rows = scores.get("silhouette_sample")
            details = [
                tr("{score} of 1 on a sample of {rows:,.0f} ({grade})", score=score, rows=rows, grade=grade)
                if rows
                else tr("{score} of 1 ({grade})", score=score, grade=grade)
            ]
        if (rand := scores.get("adjusted_rand")) is not None:
            details.append(tr("agreement with classes {rand:z.2f} (chance: 0)", rand=rand))
        return (
            tr("{clusters} and {rows} of noise", clusters=found, rows=noise)
            if scores["noise"]
            else tr("Found {clusters}", clusters=found),
            tuple(details),
            score,
        )
