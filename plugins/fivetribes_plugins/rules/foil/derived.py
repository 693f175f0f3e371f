"""What the clauses derive, from the test file if there is one, set against its examples."""

from functools import partial

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.data.facts import Facts, among
from fivetribes.running.run import Run
from fivetribes.translation import marked, tr
from fivetribes.words import joined
from fivetribes_desktop.log import explain
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.table import ArrayTable, TableColumn
from fivetribes_desktop.workers.background import Background

# Mistakes come first.
_OUTCOMES = {
    marked("{count:,} wrong"): tr("Derived, but a negative example"),
    marked("{count:,} missed"): tr("An example, but not derived"),
    marked("{count:,} unlisted"): tr("Derived, but not listed"),
    marked("{count:,} right"): tr("Derived, and an example"),
}


def _listing(run: Run) -> Steps[tuple[list[TableColumn], int, str]]:
    given = run.source if run.test is None else run.test
    assert isinstance(given, Facts)
    derived = yield from run.deriving(given)
    found, examples = derived.examples.rows, given.examples
    right, wrong = among(found, examples.positives), among(found, examples.negatives)
    missed = examples.positives[~among(examples.positives, found)]
    parts = (found[wrong], missed, found[~right & ~wrong], found[right])
    rows, counts = np.concatenate(parts), [len(part) for part in parts]
    outcomes, words = np.repeat(np.arange(len(parts)), counts), list(_OUTCOMES.values())
    columns = [
        TableColumn(tr("Fact"), lambda at: derived.written(examples, rows[at]), stretch=True),
        TableColumn(tr("Outcome"), lambda at: words[outcomes[at]], lambda: outcomes, stretch=True),
    ]
    tally = joined(tr(phrase, count=count) for phrase, count in zip(_OUTCOMES, counts, strict=True) if count)
    return columns, len(rows), tr("From {name}: {tally}.", name=given.name, tally=tally or tr("nothing"))


class DerivedView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.caption, self.table = Caption(), ArrayTable()
        self.table.setAccessibleName(tr("Derived facts"))
        self.set_content(stacked(self.caption, self.table))
        self._asked, self._hint = False, ""
        self._background = Background(self)
        self._background.done.connect(self._show)
        self._background.failed.connect(self._fail)

    @property
    def busy(self) -> bool:
        return self._background.busy

    def draw(self, frame: Frame) -> None:
        if frame.learning or frame.run.model is None:
            self._asked = False
            self._background.cancel()
            self.say(
                tr("Facts are derived once the clauses are learnt.")
                if frame.learning
                else tr("It has no clauses.")
            )
        elif not self._asked:
            self._asked = True
            self._hint = tr("For other facts, choose a file under “Check with”.") * (frame.run.test is None)
            self.say(tr("Deriving facts…"))
            self._background.run(partial(_listing, frame.run))

    def _show(self, listing: tuple[list[TableColumn], int, str]) -> None:
        columns, count, sentence = listing
        self.say("")
        self.caption.write(sentence, self._hint)
        self.table.show_records(columns, np.arange(count))

    def _fail(self, error: Exception) -> None:
        self.say(explain(tr("Deriving facts"), error))
