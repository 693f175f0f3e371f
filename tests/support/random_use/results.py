"""Checks that cost more: a run must repeat in Python, and a project must reopen to the same runs."""

import json

from fivetribes.contract.algorithm import finish
from fivetribes.storage.project import load
from fivetribes_desktop.workers.loaded import Loaded

_SLOWEST_REPEATED = 0.1  # seconds of learning


def _scores(run):
    return json.dumps(run.scores, sort_keys=True, default=float)  # as text, NaN equals NaN


def _described(runs):
    return [(r.name, r.plugin.id, r.parameters, r.seed, r.source.name, r.finished, _scores(r)) for r in runs]


def repeat_a_run(user):
    """Not one from a file, which an earlier version may have made."""
    workers = [each for each in user.workspace.model_page.runs.workers if not isinstance(each, Loaded)]
    runs = [each.job for each in workers if each.outcome == "finished" and each.job not in user.repeated]
    if not (runs := [run for run in runs if run.seconds < _SLOWEST_REPEATED]):
        return False
    user.repeated.add(run := user.chance.choice(runs))
    user.note(f"{run} with {run.changes}")
    finish((again := run.again()).steps())
    assert _scores(again) == _scores(run), f"{run} scored {run.scores}, but {again.scores} in Python"


def check_saved(path):
    assert not (problems := load(path).problems), f"a project that was just saved opens with {problems}"


def save_and_reopen(user):
    window = user.window
    user.rest()
    if user.asking is not None or (before := user.workspace) is None:
        return
    saved = _described(before.contents().runs)
    window.commands.save.trigger()
    user.rest()
    if user.asking is not None:  # another window has saved onto that file
        return
    assert not window.keeper.unsaved, f"it was not saved: {window.banner.message.text()}"
    window.open_file(str(window.keeper.path))
    user.rest()
    assert user.workspace is not before, f"it did not reopen: {window.banner.message.text()}"
    assert (opened := _described(user.workspace.contents().runs)) == saved, f"{saved} reopened as {opened}"
