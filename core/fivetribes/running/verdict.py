"""A run's result in words: the answer first, beside what naive guessing would score."""

from dataclasses import dataclass

from fivetribes.evaluation.checking import BASELINE, SEASONAL, Evaluation, supervised_score
from fivetribes.evaluation.predictions import guessed, naive_guess
from fivetribes.evaluation.searcher import Found
from fivetribes.running.run import Run
from fivetribes.translation import tr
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
        return Verdict(caption[:1].upper() + caption[1:] or tr("{title} finished", title=run.plugin.title))
    if run.unscored:
        return Verdict(
            caption[:1].upper() + caption[1:], (tr("not scored: that needs labelled rows kept back"),)
        )
    main, unseen = scoring.metrics[0].key, checked(run)
    training = scoring.spell(run.scores["train"][main])
    naive = scoring.spell(naive_score(run, next(iter(unseen), "train")))
    baseline = scoring.baseline.format(naive)
    if not unseen:
        headline = scoring.headline.format(score=training, rows=scoring.training)
        return Verdict(
            headline,
            (tr("not checked on {rows}, where it will usually do worse", rows=scoring.unseen), baseline),
        )
    scores, ways = [], []
    for key, evaluation in unseen.items():
        score = run.scores[key][main] if key in run.scores else scoring.pooled(evaluation.folds)
        scores.append(scoring.spell(score))
        way = extent(evaluation)
        ways.append(tr("{way}, tuned afresh in each fold", way=way) if run.search and key == "cv" else way)
    others = (
        tr("{score} by {way}", score=score, way=way) for score, way in zip(scores[1:], ways[1:], strict=True)
    )
    headline = scoring.headline.format(score=scores[0], rows=scoring.unseen)
    alone = supervised_score(next(iter(unseen.values())).folds)
    beside = tr("{score} on {rows}", score=training, rows=scoring.training)
    if alone is not None:  # a score on its few training rows would say nothing
        beside = tr("{score} without the unlabelled rows", score=scoring.spell(alone))
    found = run.model.details() if isinstance(run.model, Found) else []
    details = (ways[0], *others, beside, baseline, *found)
    if scoring.against:
        headline = scoring.against.format(score=scores[0], baseline=naive)
        details = (tr("one step ahead"), ways[0], *others, beside, *_seasonal(run, next(iter(unseen))))
    return Verdict(headline, details, scores[0], not next(iter(unseen.values())).complete)


def _seasonal(run: Run, key: str) -> list[str]:
    error = run.scores.get(key, {}).get(SEASONAL + run.metrics[0].key)
    if error is None or run.task.scoring is None:
        return []
    return [tr("repeating last season's value gives {score}", score=run.task.scoring.spell(error))]


def caption_of(run: Run) -> str:
    """The window asks for this as it paints, so a plugin's mistake must not get out."""
    try:
        return str(run.model.caption()) if run.model else ""
    except (Exception, SystemExit) as error:
        return tr("its caption failed ({name}: {error})", name=type(error).__name__, error=error)


def checked(run: Run) -> dict[str, Evaluation]:
    """The evaluations on unseen rows that have a fold to show, the leading one first."""
    return {key: each for key in ("test", "cv") if (each := run.evaluations.get(key)) and each.finished}


def extent(evaluation: Evaluation) -> str:
    """How the rows were kept back, or how far that has got."""
    return (
        evaluation.title
        if evaluation.complete
        else tr("{finished:,} of {total:,} folds", finished=evaluation.finished, total=evaluation.total)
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
    return (
        tr("{seconds} s", seconds=short_number(seconds, 2))
        if seconds >= 0.0995
        else tr("{milliseconds} ms", milliseconds=short_number(1000 * seconds, 2))
    )
