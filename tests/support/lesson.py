"""A lesson in the real application, for an installed copy: python -m support.lesson ID...

It runs each algorithm, opens every view, then scripts what the other pages do. It prints what happened.
"""

import json
import logging
import sys
import tempfile
from pathlib import Path

from numba.core import event
from PySide6.QtWidgets import QApplication

import fivetribes
from fivetribes.contract.discovery import installed
from fivetribes_desktop import app
from fivetribes_desktop.log import log_path
from fivetribes_desktop.window.main_window import MainWindow
from fivetribes_desktop.window.project.recovery import recovery_root
from support.samples import SAMPLE
from support.window import Driver, Hands

SAMPLES = {"classification": ["loans", "xor"], "regression": ["diabetes"], "itemsets": ["shopping", "loans"]}
SAMPLES["clustering"] = SAMPLES["representation"] = ["iris", "loans"]
SAMPLES["labelling"] = SAMPLES["forecasting"] = ["sentences", "skies"]
SAMPLES["inference"] = ["bakery"]
SAMPLES["relational"] = ["family"]


def cases():
    return [
        (sample, plugin_id)
        for plugin_id in sys.argv[1:]
        for task in installed().find(plugin_id).tasks
        for sample in SAMPLES.get(task, ())
    ]


def in_the_window(report):
    sys.excepthook = sys.__excepthook__
    (window,) = (each for each in QApplication.topLevelWidgets() if isinstance(each, MainWindow))
    driver, opened = Driver(Hands(), window), None
    report["theme"] = window.settings.value("theme")
    for sample, plugin_id in sorted(cases()):
        if sample != opened:
            driver.open(SAMPLE[opened := sample])
        driver.run(plugin_id)
        for card in driver.page.results.board.cards.values():
            for tab in range(card.tabs.count()):
                view = driver.view(card.tabs.tabText(tab))
                driver.until(lambda view=view: driver.page.idle and not getattr(view, "busy", False))
                report["views"] += 1
    driver.use_theme("dark")
    driver.until(lambda: window.keeper.autosave.idle)
    report["autosaved"] = [str(label) for label in recovery_root().glob("*/label.json")]
    report["banner"] = window.banner.message.text()
    logging.getLogger(__name__).info("The lesson is over")
    window.close_unasked()
    return 0


def in_a_script(folder):
    for number, (sample, plugin_id) in enumerate(cases()):
        run = fivetribes.fit(plugin_id, SAMPLE[sample])
        runs = [run]
        if run.target:
            weights = [1 + row % 3 for row in range(len(run.source))]
            runs.append(fivetribes.fit(plugin_id, SAMPLE[sample], cv=2, weights=weights))
            others = [column.name for column in run.source.inputs[1:]]
            runs.append(fivetribes.fit(plugin_id, SAMPLE[sample], ignore=others))
        fivetribes.save(folder / f"{number}.tribes", *runs)
        for loaded in fivetribes.load(folder / f"{number}.tribes"):
            loaded.model.text()
            if loaded.target:
                loaded.predictions(SAMPLE[sample])
                loaded.importance(repeats=2)
                loaded.dependence(loaded.source.inputs[0].name)


if __name__ == "__main__":
    report = {"views": 0}
    QApplication.exec = lambda _: in_the_window(report)
    with event.install_recorder("numba:compile") as compiled, tempfile.TemporaryDirectory() as scratch:
        assert app.main() == 0
        in_a_script(Path(scratch))
    report["compiled"] = sorted({str(each.data["dispatcher"]) for _, each in compiled.buffer})
    print(json.dumps(report | {"log": log_path().read_text("utf-8")}))
