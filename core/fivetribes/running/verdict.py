"""A run's result in words: the answer first, beside what naive guessing would score."""

from dataclasses import dataclass

from fivetribes.evaluation.checking import BASELINE
from fivetribes.evaluation.predictions import naive_guess
from fivetribes.running.run import Run
from fivetribes.words import short_number


@dataclass(frozen=True)
class Verdict:
    headline: str
    details: tuple[str, ...] = ()
    score: str = ""  # on unseen rows only


def verdict(run: Run) -> Verdict:
    scoring = run.task.scoring
    caption = run.model.caption() if run.model else ""
    if scoring is None or "train" not in run.scores:
        return Verdict(caption[:1].upper() + caption[1:] or f"{run.plugin.title} finished")
    main, key = scoring.metrics[0].key, next(key for key in ("test", "cv", "train") if key in run.scores)
    spelt = {key: scoring.spell(scores[main]) for key, scores in run.scores.items()}
    baseline = scoring.baseline.format(scoring.spell(_naive_score(run, key, main)))
    if key == "train":
        headline = scoring.headline.format(score=spelt[key], rows="training rows")
        return Verdict(headline, ("not checked on unseen rows, where it will usually do worse", baseline))
    details = [
        run.evaluations[key].title + (", tuned afresh in each fold" if run.search and key == "cv" else "")
    ]
    if key == "test" and "cv" in spelt:
        details.append(f"{spelt['cv']} by {run.evaluations['cv'].title}")
    details += [f"{spelt['train']} on training rows", baseline]
    return Verdict(scoring.headline.format(score=spelt[key], rows="unseen rows"), tuple(details), spelt[key])


def _naive_score(run: Run, key: str, main: str) -> float:
    """In tiny folds the baseline keeps changing its guess for the worse, which would flatter any model."""
    score = run.scores[key][BASELINE + main]
    if key != "cv" or not run.classes:
        return score
    actual = run.evaluations[key].predictions.tallies[0]
    return max(score, float(actual[naive_guess(run.dataset).argmax()] / actual.sum()))


def duration(seconds: float) -> str:
    return f"{short_number(seconds, 2)} s" if seconds >= 0.0995 else f"{short_number(1000 * seconds, 2)} ms"
