"""Each stop yields its name once the window shows it."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QDialog, QTabBar

from fivetribes.evaluation.check import Check
from fivetribes_desktop.workers.background import Background
from support.classroom import begin, settle
from support.quick import EVERY_JOB, quick
from support.samples import SAMPLE, source_of

_BEST_SEEN_ON = {"rbm": "digits", "autoencoder": "digits", "cnn": "digits", "naive-bayes": "messages"}
_BEST_SEEN_ON |= {"s3vm": "moons", "self-training": "moons"}


def rest(driver):
    """Until nothing is under way, twice running, since one job's end may start the next."""
    window = driver.window

    def quiet():
        page = getattr(window.desk.currentWidget(), "page", None)
        return getattr(page, "idle", True) and not any(job.busy for job in window.findChildren(Background))

    for _ in range(2):
        driver.qtbot.wait(3)
        driver.until(quiet)


def every_tab(driver, name, holder, seen=None):
    """Those of one holder, and any that come to light under them."""
    seen = set() if seen is None else seen
    for bar in holder.findChildren(QTabBar):
        if bar.isVisible() and bar not in seen:
            seen.add(bar)
            first = bar.currentIndex()
            for tab in range(bar.count()):
                if tab != first and bar.isTabVisible(tab) and bar.isTabEnabled(tab):
                    bar.setCurrentIndex(tab)
                    rest(driver)
                    yield (here := f"{name}-{len(seen)}.{tab}")
                    yield from every_tab(driver, here, holder, seen)
            bar.setCurrentIndex(first)


def _page(driver, page, name=""):
    driver.window.bar.turn_to(page)
    rest(driver)
    yield (name := name or page.lower())
    yield from every_tab(driver, name, driver.window.workspace.page)


def _dialog(driver, name, command):
    command.trigger()
    rest(driver)
    yield name
    for dialog in driver.window.findChildren(QDialog):
        dialog.close()


def pages(driver):
    window, commands = driver.window, driver.window.commands
    yield "first-screen"
    for name in ("lessons", "plugins", "cluster", "shortcuts"):
        yield from _dialog(driver, name, getattr(commands, name))
    begin(driver, "04-trees")
    window.guide.go_to(1)
    settle(driver)
    yield "lesson"
    window.guide.leave()
    driver.press("stop")
    driver.open(SAMPLE["loans"])
    yield from _page(driver, "Data")
    yield from _page(driver, "Model")
    driver.run("cart")
    for name in ("help", "reading", "report"):
        yield from _dialog(driver, name, getattr(commands, name))
    yield from _page(driver, "Predict")
    yield from _page(driver, "Compare", "compare-empty")
    window.workspace.page.tick_only({"cart", "knn", "naive-bayes"}, driver.worker.job)
    window.workspace.page.controls.run.trigger()
    yield from _page(driver, "Compare")
    yield from _page(driver, "Tune", "tune-empty")
    for number in range(3):
        window.workspace.page.chooser.choose_errand(number)
        window.workspace.page.check.set_value(Check(folds=2))
        window.workspace.page.controls.run.trigger()
        yield from _page(driver, "Tune", f"tune-{number}")
    for task in ("classification", "regression", "clustering"):
        window.desk.show_playground(task=task)
        driver.until(lambda: window.desk.playground.page)
        rest(driver)
        yield f"playground-{task}"
    window.bar.turn_to("Model")


def algorithms(driver, wanted, hurried):
    """`hurried` shortens the runs, and shows the scores once for each kind of data."""
    jobs = [(sample, each) for each, sample in EVERY_JOB if each in wanted]
    if not hurried:
        jobs += [(sample, each) for each, sample in _BEST_SEEN_ON.items() if each in wanted]
    opened = None
    for sample, plugin_id in sorted(set(jobs)):
        if is_first := sample != opened:
            driver.window.desk.start_afresh()
            driver.open(source_of(opened := sample))
            driver.page.settings.check.numbers.set_values({"folds": 2} if hurried else {})
        driver.run(plugin_id, **(quick(plugin_id) if hurried else {}))
        results, name = driver.page.results, f"{plugin_id}-{sample}"
        for side in range(2 if is_first and results.headline.switch.isVisible() else 1):
            results.headline.switch.setCurrentIndex(side)
            rest(driver)
            yield (here := name + "-scores" * side)
            yield from every_tab(driver, here, results.board)
        results.headline.switch.setCurrentIndex(0)
        if results.timeline.isVisible() and not hurried:
            driver.page.settings.more.setChecked(True)
            results.timeline.back.trigger()
            rest(driver)
            yield f"{name}-rewound"
            driver.page.settings.more.setChecked(False)


def on_show(window: QObject):
    dialogs = [
        each for each in QApplication.topLevelWidgets() if isinstance(each, QDialog) and each.isVisible()
    ]
    return dialogs[-1] if dialogs else window
