"""Which of a fit's chances to pause are steps, and what each has to say for itself."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from fivetribes.contract.algorithm import Progress
from fivetribes.contract.working import MOST_LINES, Working, figure
from fivetribes.translation import tr


class StepFinder:
    """It builds no model, so even a run that nobody watches can afford to count its steps."""

    def __init__(self) -> None:
        self._place: tuple[str, int] | None = None
        self._only_counts = True

    def is_step(self, progress: Progress) -> bool:
        """Whether it has news. A bare count is news only from a fit that has told nothing else."""
        if progress.quiet:
            return False
        place = progress.stage, progress.step
        if progress.metrics or progress.working:
            news = True
        elif progress.model:
            news = place != self._place or place == ("", 0) or self._only_counts
        else:
            news = self._only_counts and bool(progress.step) and place != self._place
        if news:
            self._place = place
            self._only_counts &= not (progress.metrics or progress.model or progress.working)
        return news


@dataclass(frozen=True)
class Account:
    """What a step reported, in a form that outlasts the fit."""

    stage: str
    step: int
    total: int | None
    metrics: Mapping[str, float]
    working: Working | None

    @staticmethod
    def of(progress: Progress) -> "Account":
        """Call it while the fit is suspended at this step."""
        metrics = {name: float(value) for name, value in progress.metrics.items()}
        return Account(progress.stage, int(progress.step), progress.total, metrics, _working_of(progress))

    @property
    def place(self) -> str:
        """Such as "Growing, 2 of 5"."""
        stage = tr(self.stage) if self.stage else tr("Learning")
        if self.total:
            return tr("{stage}, {step:,} of {total:,}", stage=stage, step=self.step, total=self.total)
        return tr("{stage} ({step:,})", stage=stage, step=self.step) if self.step else stage

    @property
    def figures(self) -> tuple[str, ...]:
        return tuple(f"{tr(name)} {figure(value)}" for name, value in self.metrics.items())


def _working_of(progress: Progress) -> Working | None:
    """A fault in explaining a step must not end the fit."""
    if progress.working is None:
        return None
    try:
        given = progress.working()
        rows = [
            tuple(c if isinstance(c, str) else float(c) for c, _ in zip(row, given.columns, strict=True))
            for row in given.rows[:MOST_LINES]
        ]
        lines = [given.formulas] if isinstance(given.formulas, str) else given.formulas
        formulas, columns = tuple(map(str, lines)), tuple(map(str, given.columns))
        return replace(given, sentence=str(given.sentence), formulas=formulas, columns=columns, rows=rows)
    except Exception as error:
        return Working(tr("This step could not show its working: {error!r}", error=error))
