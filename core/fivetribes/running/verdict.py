"""A run's result in words: the answer first, beside what naive guessing would score."""

from dataclasses import dataclass

from fivetribes.evaluation.checking import BASELINE, SEASONAL, Evaluation, supervised_score
from fivetribes.evaluation.predictions import guessed, naive_guess
from fivetribes.evaluation.searcher import Found
from fivetribes.running.run import Run
from fivetribes.words import short_number


@dataclass(frozen=True)
class Verdict:
    headline: str
    details: tuple[str, ...] = ()
    score: str = ""  # never one on training rows
    provisional: bool = False  # its score is from only some of the folds


def verdict(run: Run) -> Verdict:
    """While folds are still to come, it is of those that have finished."""
    if run.task.judge is not None and "train" in run.scores:
        return Verdict(*run.task.judge.words_on(run))
    scoring = run.task.scoring
    caption = caption_of(run)
    if scoring is None or "train" not in run.scores:
        return Verdict(caption[:1].upper() + caption[1:] or f"{run.plugin.title} finished")
    if run.unscored:
        return Verdict(caption[:1].upper() + caption[1:], ("not scored: that needs labelled rows kept back",))
    main, unseen = scoring.metrics[0].key, checked(run)
    training = scoring.spell(run.scores["train"][main])
    naive = scoring.spell(naive_score(run, next(iter(unseen), "train")))
    baseline = scoring.baseline.format(naive)
    if not unseen:
        headline = scoring.headline.format(score=training, rows=f"training {scoring.unit}")
        return Verdict(
            headline, (f"not checked on unseen {scoring.unit}, where it will usually do worse", baseline)
        )
    scores, ways = [], []
    for key, evaluation in unseen.items():
        score = run.scores[key][main] if key in run.scores else scoring.pooled(evaluation.folds)
        scores.append(scoring.spell(score))
        ways.append(
            extent(evaluation) + (", tuned afresh in each fold" if run.search and key == "cv" else "")
        )
    others = (f"{score} by {way}" for score, way in zip(scores[1:], ways[1:], strict=True))
    headline = scoring.headline.format(score=scores[0], rows=f"unseen {scoring.unit}")
    alone = supervised_score(next(iter(unseen.values())).folds)
    beside = f"{training} on training {scoring.unit}"
    if alone is not None:  # a score on its few training rows would say nothing
        beside = f"{scoring.spell(alone)} without the unlabelled rows"
    found = run.model.details() if isinstance(run.model, Found) else []
    details = (ways[0], *others, beside, baseline, *found)
    if scoring.against:
        headline = scoring.against.format(score=scores[0], baseline=naive)
        details = ("one step ahead", ways[0], *others, beside, *_seasonal(run, next(iter(unseen))))
    return Verdict(headline, details, scores[0], not next(iter(unseen.values())).complete)


def _seasonal(run: Run, key: str) -> list[str]:
    error = run.scores.get(key, {}).get(SEASONAL + run.metrics[0].key)
    if error is None or run.task.scoring is None:
        return []
    return [f"repeating last season's value gives {run.task.scoring.spell(error)}"]


def caption_of(run: Run) -> str:
    """The window asks for this as it paints, so a plugin's mistake must not get out."""
    try:
        return str(run.model.caption()) if run.model else ""
    except (Exception, SystemExit) as error:
        return f"its caption failed ({type(error).__name__}: {error})"


def checked(run: Run) -> dict[str, Evaluation]:
    """The evaluations on unseen rows that have a fold to show, the leading one first."""
    return {key: each for key in ("test", "cv") if (each := run.evaluations.get(key)) and each.finished}


def extent(evaluation: Evaluation) -> str:
    """How the rows were kept back, or how far that has got."""
    return (
        evaluation.title if evaluation.complete else f"{evaluation.finished:,} of {evaluation.total:,} folds"
    )


def naive_score(run: Run, key: str) -> float:
    """In tiny folds the baseline keeps changing its guess for the worse, which would flatter any model."""
    scoring = run.task.scoring
    assert scoring is not None
    naive = BASELINE + scoring.metrics[0].key
    if key not in run.scores:
        so_far = scoring.pooled(run.evaluations[key].folds, BASELINE)
        return max(so_far, run.scores["train"][naive]) if run.task.name == "classification" else so_far
    if key != "cv" or run.task.name != "classification":
        return run.scores[key][naive]
    steady = guessed(run.evaluations[key].predictions, naive_guess(run.dataset), probabilities=False)
    return max(run.scores[key][naive], scoring.metrics[0].measure(steady))


def duration(seconds: float) -> str:
    return f"{short_number(seconds, 2)} s" if seconds >= 0.0995 else f"{short_number(1000 * seconds, 2)} ms"
