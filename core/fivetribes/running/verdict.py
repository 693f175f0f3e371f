"""A run's result in words: the answer first, beside what naive guessing would score."""

from dataclasses import dataclass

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
    spelt = {key: scoring.spell(scores[scoring.main]) for key, scores in run.scores.items()}
    key = next(key for key in ("test", "cv", "train") if key in run.scores)
    baseline = scoring.baseline.format(scoring.spell(run.scores[key][f"baseline_{scoring.main}"]))
    if key == "train":
        headline = scoring.headline.format(score=spelt[key], rows="training rows")
        return Verdict(headline, ("not checked on unseen rows, where it will usually do worse", baseline))
    details = [f"tested on {run.test.name}" if run.test is not None else str(run.check)]
    if key == "test" and "cv" in spelt:
        details.append(f"{spelt['cv']} by {run.check}")
    details += [f"{spelt['train']} on training rows", baseline]
    return Verdict(scoring.headline.format(score=spelt[key], rows="unseen rows"), tuple(details), spelt[key])


def duration(seconds: float) -> str:
    return f"{short_number(seconds, 2)} s" if seconds >= 0.0995 else f"{short_number(1000 * seconds, 2)} ms"
