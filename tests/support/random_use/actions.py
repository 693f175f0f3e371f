"""What the user does next. Each takes the `User`, and returns False if the window does not offer it now."""

from pathlib import Path

from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QMenu, QPushButton, QTabBar

from fivetribes.errors import InputError
from fivetribes_desktop.export.button import ExportButton
from fivetribes_desktop.workers.pace import FULL_SPEED
from fivetribes_resources import LESSONS
from support.random_use import controls, results
from support.samples import SAMPLE

WEIGHTS = {}
_TABLES = "iris", "loans", "diabetes", "moons", "weather", "wine"


def weighted(weight):
    def listed(action):
        WEIGHTS[action] = weight
        return action

    return listed


def on_page(name, weight):
    """It is given that page too, and only while it is on show."""

    def listed(action):
        def act(user):
            return user.page_name == name and action(user, user.workspace.page)

        act.__name__ = action.__name__
        return weighted(weight)(act)

    return listed


def _trigger(command):
    return command.isEnabled() and command.isVisible() and command.trigger()


def answer(user, asking):
    """A menu or a dialog, which is all that takes input while it is open."""
    if isinstance(asking, QFileDialog):
        user.files.answer(asking)
    elif isinstance(asking, QMenu):
        asking.close()  # it may be deleted once the event loop runs, so it still has its actions
        controls.choose(asking.actions(), user)
    elif not isinstance(asking, QDialog) or user.chance.random() < 0.1:
        asking.close()
    elif user.chance.random() < 0.5:
        controls.work_any(asking, user, QPushButton)
    else:
        controls.work_any(asking, user)


@weighted(14)
def any_control(user):
    controls.work_any(user.window.centralWidget(), user)


@weighted(14)
def control_of_the_page(user):
    controls.work_any(user.window.desk, user)


@weighted(8)
def mouse(user):
    controls.point_at(user.window.desk, user)


@weighted(3)
def key(user):
    controls.press_key(user.window.focusWidget() or user.window, user)


@weighted(1.5)
def menu(user):
    controls.choose(user.chance.choice(user.window.menuBar().actions()).menu().actions(), user)


@weighted(2)
def other_window(user):
    """The help, or the list of shortcuts."""
    if not (dialogs := [each for each in user.window.findChildren(QDialog) if each.isVisible()]):
        return False
    answer(user, user.chance.choice(dialogs))


def _open(user, path):
    user.note(Path(path).name)
    user.window.open_file(str(path))


@weighted(1.2)
def open_table(user):
    _open(user, SAMPLE[user.chance.choice(_TABLES)])


@weighted(2)
def open_file(user):
    _open(user, user.files.any_input())


@weighted(0.4)
def open_project(user):
    _open(user, user.files.any_project())


@weighted(0.6)
def open_problem(user):
    controls.choose(user.window.commands.challenges.actions(), user)


@weighted(3)
def drop_file(user):
    if user.page_name != "Predict":
        return False
    origin, data = user.workspace.history.current.origin, QMimeData()
    path = origin if isinstance(origin, str) and user.chance.random() < 0.7 else user.files.any_input()
    user.note(Path(path).name)
    data.setUrls([QUrl.fromLocalFile(path)])
    for kind in (QDragEnterEvent, QDropEvent):
        given = QPoint(9, 9), Qt.DropAction.CopyAction, data, controls.LEFT, Qt.KeyboardModifier.NoModifier
        QApplication.sendEvent(user.window, kind(*given))


@weighted(3)
def turn_page(user):
    return user.workspace is not None and controls.choose(user.window.commands.pages.actions(), user)


@weighted(5)
def back_to_model(user):
    return user.page_name != "Model" and _trigger(user.window.commands.pages.actions()[1])


@on_page("Model", 9)
def pick_algorithm(user, page):
    def suits(plugin):
        try:
            return bool(user.workspace.task_of(plugin))
        except InputError:
            return user.chance.random() < 0.02

    plugins = list(user.window.catalogue.plugins.values())
    plugin = user.chance.choice(list(filter(suits, plugins)) or plugins)
    user.note(plugin.id)
    page.algorithms.choose(plugin.id)
    if user.chance.random() < 0.7:
        _trigger(user.window.commands.run)


@on_page("Model", 7)
def change_setting(user, page):
    controls.work_any(page.settings, user)


@on_page("Model", 1.5)
def reset_settings(user, page):
    page.settings.defaults.click()


@on_page("Model", 3)
def full_speed(user, page):
    return page.results.pace_bar.pace != FULL_SPEED and page.results.pace_bar.set_pace(FULL_SPEED)


@on_page("Model", 14)
def switch_view(user, page):
    return page.results.board is not None and controls.work_any(page.results, user, QTabBar)


@on_page("Model", 12)
def use_view(user, page):
    if (board := page.results.board) is None:
        return False
    user.chance.choice([controls.work_any, controls.point_at])(board, user)


@on_page("Model", 6)
def scrub_timeline(user, page):
    return page.results.timeline.isVisible() and controls.work_any(page.results.timeline, user)


@on_page("Model", 3)
def select_run(user, page):
    return bool(page.runs.entries) and page.runs.select(user.chance.choice(page.runs.entries))


@on_page("Model", 2.5)
def edit_run(user, page):
    return page.runs.selected_entry is not None and controls.choose(page.runs.list.actions(), user)


@on_page("Model", 1)
def change_target(user, page):
    controls.work_any(user.workspace.data_card, user)


@on_page("Data", 10)
def change_column(user, page):
    controls.work_any(page.columns, user)


@on_page("Data", 12)
def filter_rows(user, page):
    controls.work_any(page.filters, user)


@weighted(5)
def run(user):
    return _trigger(user.window.commands.run)


@weighted(3)
def step(user):
    return _trigger(user.window.commands.step)


@weighted(12)
def pause_or_resume(user):
    return _trigger(user.window.commands.pause)


@weighted(8)
def stop(user):
    return _trigger(user.window.commands.stop)


@weighted(2)
def undo(user):
    return _trigger(user.window.commands.undo)


@weighted(4)
def redo(user):
    return _trigger(user.window.commands.redo)


@weighted(0.7)
def save(user):
    return _trigger(user.window.commands.save)


@weighted(1)
def export(user):
    controls.work_any(user.window, user, ExportButton)


@weighted(0.3)
def playground(user):
    user.window.commands.playground.trigger()


@weighted(0.3)
def begin_lesson(user):
    _open(user, user.chance.choice(sorted(LESSONS.glob("*.toml"))))


@weighted(4)
def follow_lesson(user):
    card = user.window.guide.card
    return card.isVisible() and _trigger(user.chance.choice([card.next] * 5 + [card.back, card.leave]))


@weighted(0.15)
def theme(user):
    controls.choose(user.window.commands.themes.actions(), user)


@weighted(0.5)
def resize(user):
    user.window.resize(user.chance.randint(700, 1500), user.chance.randint(450, 900))


@weighted(0.2)
def new_project(user):
    return _trigger(user.window.commands.new)


@weighted(0.2)
def close_window(user):
    user.window.close()


@weighted(4)
def watch(user):
    if user.is_quiet():
        return False
    user.wait_for(user.is_quiet, 0.25)


@weighted(0.5)
def stop_and_rest(user):
    user.rest()


@weighted(1.5)
def repeat_in_python(user):
    return user.workspace is not None and results.repeat_a_run(user)


@weighted(0.2)
def save_and_reopen(user):
    return user.workspace is not None and results.save_and_reopen(user)
