"""FOIL. J. R. Quinlan, Learning logical definitions from relations, Machine Learning 5, 1990."""

import math

import numpy as np

from fivetribes.algorithms.rules.foil.clauses import Literal
from fivetribes.algorithms.rules.foil.diary import GROWING, Diary
from fivetribes.algorithms.rules.foil.examples import Examples
from fivetribes.algorithms.rules.foil.growing import Found, Growth
from fivetribes.algorithms.rules.foil.language import Language
from fivetribes.algorithms.rules.foil.model import MOST_CLAUSES, MOST_LITERALS, MOST_VARIABLES, Program
from fivetribes.algorithms.rules.foil.pruning import cost_of, pruning
from fivetribes.algorithms.rules.foil.setting import Setting
from fivetribes.algorithms.rules.foil.store import Store
from fivetribes.contract.algorithm import Algorithm, Field, Progress, Steps
from fivetribes.data.facts import Facts
from fivetribes.translation import marked

_MOST_TRIFLES = 3  # clauses in a row that derive too little to pay for their literals
_LUCK = 0.01  # a program that covers less may owe its start to the luck of the sample


class Foil(Algorithm):
    """Adds clauses until the positive examples are derived, and literals until the negative ones are not.

    A literal's gain is t × (log₂ p′/(p′ + n′) − log₂ p/(p + n)), for p positive and n negative bindings
    before it, p′ and n′ after, and t positive bindings that go on.
    """

    max_literals: int = Field(
        6,
        title="Longest clause",
        description="The most conditions (literals) in one clause.",
        ge=1,
        le=MOST_LITERALS,
        search=[3, 6, 8],
    )
    noise: float = Field(
        0.2,
        title="Mistakes allowed",
        description="The share of what a clause derives that may be wrong. Exact clauses are preferred.",
        ge=0,
        le=0.5,
        search=[0.0, 0.2],
    )
    recursion: bool = Field(True, title="Allow recursion", description="A clause may use its own relation.")
    negation: bool = Field(True, title="Allow “not”", description="A clause may ask that a fact be absent.")
    beam_width: int = Field(
        24,
        title="Drafts kept",
        description="How many unfinished clauses are grown side by side. 1 is plain greedy FOIL.",
        ge=1,
        le=200,
        advanced=True,
    )
    max_variables: int = Field(
        10, title="Most variables", description="In one clause.", ge=1, le=MOST_VARIABLES, advanced=True
    )
    max_clauses: int = Field(
        30, title="Most clauses", description="Before pruning.", ge=1, le=MOST_CLAUSES, advanced=True
    )
    effort: int = Field(
        1000,
        title="Most look-ups (millions)",
        description="The search ends after looking up this many facts.",
        ge=1,
        advanced=True,
    )

    def fit(self, data: Facts, rng: np.random.Generator) -> Steps[Program]:
        store, target = Store(data), data.examples
        language = Language(data, store)
        yield Progress(stage="Choosing examples")
        examples = Examples(target, store, language, rng)
        head = Literal(target.name, tuple(range(target.arity)))
        setting = Setting(self, head, store, language, examples, set())
        diary = Diary(setting)

        yield from self._covering(setting, diary, self.noise)
        if len(diary.outcome.wrong) > 2 * diary.outcome.missed:
            # What looks like noise may be several exact clauses that were taken for one.
            tolerant, price = diary.program, examples.price(exact=False)
            cost = cost_of(tolerant, diary.outcome.errors, price)
            diary.clear()
            yield from self._covering(setting.for_a_second_try(), diary, 0.0, cost)
            if cost_of(diary.program, diary.outcome.errors, price) >= cost:
                yield from diary.during(diary.settling_on(tolerant))
        return diary.final_model()

    def _covering(
        self, setting: Setting, diary: Diary, noise: float, to_beat: float = math.inf
    ) -> Steps[None]:
        examples, trifles = setting.examples, 0
        price = examples.price(exact=False)
        while diary.outcome.missed and trifles < _MOST_TRIFLES:
            if len(diary.program) == self.max_clauses:
                setting.reached.add("max_clauses")
                break
            found = yield from self._growing(setting, diary, noise, thorough=False)
            poor = found is None or found.outcome.covered.mean() < _LUCK
            if poor and self.beam_width > 1 and diary.outcome.covered.mean() < 1 - self.noise:
                found = (yield from self._growing(setting, diary, noise, thorough=True)) or found
            if found is None:
                break
            mended = diary.outcome.errors - found.outcome.errors
            trifles = trifles + 1 if mended <= price * (len(found.clause.body) + 1) else 0
            diary.add(found)
            yield diary.step(marked("Added clause {number}").format(number=len(diary.program)))
            if cost_of(diary.program, 0, price) > 2 * to_beat:
                break
        diary.draft = None
        yield diary.step(marked("Pruning"))
        most_work = examples.work + setting.effort // 4
        work = pruning(diary.program, diary.outcome, examples, self.recursion, most_work)
        program, _ = yield from diary.during(work)
        yield from diary.during(diary.settling_on(program))

    def _growing(self, setting: Setting, diary: Diary, noise: float, thorough: bool) -> Steps[Found | None]:
        growth = Growth(setting, list(diary.program.values()), diary.outcome, noise, thorough)
        if not diary.program and (base := (yield from diary.during(growth.finding_base_case()))):
            return base
        while growth.drafts:
            diary.draft = growth.drafts[0]
            yield diary.step(GROWING.format(number=len(diary.program) + 1))
            yield from diary.during(growth.lengthening())
        return growth.best
