"""What the clauses derive, from the test file if there is one, set against its examples."""

from functools import partial

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.data.facts import Facts, among
from fivetribes.running.run import Run
from fivetribes_desktop.log import explain
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.table import ArrayTable, TableColumn
from fivetribes_desktop.workers.background import Background

# Mistakes come first.
_OUTCOMES = {
    "wrong": "Derived, but a negative example",
    "missed": "An example, but not derived",
    "unlisted": "Derived, but not listed",
    "right": "Derived, and an example",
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
        TableColumn("Fact", lambda at: derived.written(examples, rows[at]), stretch=True),
        TableColumn("Outcome", lambda at: words[outcomes[at]], lambda: outcomes, stretch=True),
    ]
    tally = ", ".join(f"{count:,} {word}" for word, count in zip(_OUTCOMES, counts, strict=True) if count)
    return columns, len(rows), f"From {given.name}: {tally or 'nothing'}."


class DerivedView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.caption, self.table = Caption(), ArrayTable()
        self.table.setAccessibleName("Derived facts")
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
                "Facts are derived once the clauses are learnt." if frame.learning else "It has no clauses."
            )
        elif not self._asked:
            self._asked = True
            self._hint = "For other facts, choose a file under “Check with”." * (frame.run.test is None)
            self.say("Deriving facts…")
            self._background.run(partial(_listing, frame.run))

    def _show(self, listing: tuple[list[TableColumn], int, str]) -> None:
        columns, count, sentence = listing
        self.say("")
        self.caption.write(sentence, self._hint)
        self.table.show_records(columns, np.arange(count))

    def _fail(self, error: Exception) -> None:
        self.say(explain("Deriving facts", error))
