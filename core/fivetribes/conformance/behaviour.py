"""The checks on what an algorithm does."""

from contextlib import suppress
from itertools import zip_longest

import numpy as np

from fivetribes.conformance.cases import CASES
from fivetribes.conformance.contents import Contents, contents, difference
from fivetribes.conformance.exam import Exam, Flaw, result_of
from fivetribes.contract.algorithm import finish
from fivetribes.contract.model import Model
from fivetribes.contract.threads import use_threads
from fivetribes.data.dataset import Dataset
from fivetribes.errors import BadAnswer, InputError, unknown_name
from fivetribes.running.fit import algorithm_class
from fivetribes.running.run import Run
from fivetribes.storage.packing import Packer, Unstorable, fields_of
from fivetribes.words import listed

_THREADS = 4
_MOST_SNAPSHOTS = 300

_ONE_RNG = "Take every random number from the `rng` that `fit` is given, and keep the time out of the model."
_NO_TRACE = "The function given as `Progress(model=…)` must change nothing and draw no random numbers."
_COPY = "The window draws it on another thread. Give it copies, or write `w = w - step` for `w -= step`."
_NO_SHARING = "Keep a fit's state in local variables: not in the module, the class or `np.random.seed`."
_SAME_SPLIT = "Divide the work, and its random streams, in the same way whatever the number of threads."
_COPE = "Handle this case, or raise `fivetribes.InputError` with a sentence that names the cause and remedy."
_PLAIN_FIELDS = (
    "Keep only arrays of numbers, JSON values and records in a model. For an estimator, use Wrapper."
)
_ALL_IN_FIELDS = (
    "Keep all that the model needs in its declared fields, and let `verify` accept what `fit` makes."
)


def learns(exam: Exam) -> None:
    with exam.trying("Loading", "Correct the Plugin record, or the module that it names."):
        for task in exam.plugin.tasks:
            if task not in (known := dict.fromkeys(cases.task for cases in CASES.values())):
                raise unknown_name("task", task, known)
        for form in exam.plugin.suits:
            if form not in (forms := [cases.form for cases in CASES.values() if cases.form]):
                raise unknown_name("form for `suits`", form, forms)
        if not exam.topics:
            raise Flaw("none of its `suits` goes with its tasks")
        for name, field in algorithm_class(exam.plugin).model_fields.items():
            if field.is_required():
                raise Flaw(f"the parameter “{name}” has no default", f"Write `{name}: … = Field(default)`.")
    for topic in exam.topics if not exam.result.problems else ():
        with exam.trying("With the default settings", "Correct `fit`, or the model that it returns.", topic):
            _require_sound(topic, exam.finished(topic))


def _require_sound(topic: str, run: Run) -> None:
    result_of(topic, run)
    for name, answers in contents(CASES[topic].answers(run)).items():
        if answers.dtype.kind == "f" and not np.isfinite(answers).all():
            raise Flaw(f"its {name} are not all finite")
        if name == "probabilities" and answers.ndim and not _are_chances(answers):
            raise Flaw("a row's probabilities are negative or do not add up to 1")
    _ = run.notes


def _are_chances(rows: np.ndarray) -> bool:
    return rows.min() >= 0 and np.allclose(rows.sum(axis=1), 1, atol=1e-4)


def repeatable(exam: Exam) -> None:
    for topic in exam.topics:
        with exam.trying("Repeating a run", _ONE_RNG, topic):
            use_threads(1)
            first = result_of(topic, exam.finished(topic))
            _require_same(topic, first, exam.finished(topic), "the second time", _ONE_RNG)
            _require_same(topic, first, _watched(exam.planned(topic)), "when it was watched", _NO_TRACE)
            run = exam.planned(topic)
            for _ in zip_longest(run.steps(), exam.planned(topic, seed=1).learning()):
                pass
            _require_same(topic, first, run, "with another run going on", _NO_SHARING)
            use_threads(_THREADS)
            _require_same(topic, first, exam.finished(topic), f"on {_THREADS} threads", _SAME_SPLIT)
    use_threads(0)


def _require_same(topic: str, expected: Contents, run: Run, when: str, remedy: str) -> None:
    if part := difference(expected, result_of(topic, run)):
        raise Flaw(f"`{part}` was different {when}", remedy)


def _watched(run: Run) -> Run:
    shown: list[tuple[Model, Contents]] = []
    for progress in run.steps():
        if progress.model is not None and len(shown) < _MOST_SNAPSHOTS:
            if not isinstance(model := progress.model(), Model):
                raise Flaw("`Progress.model` gave no Model", "Build the class of model that `fit` returns.")
            shown.append((model, contents({"model": model})))
    for model, then in shown:
        if part := difference(then, contents({"model": model})):
            raise Flaw(f"`{part}` changed after `Progress` had handed the model over", _COPY)
    return run


def leaves_inputs(exam: Exam) -> None:
    for topic in exam.topics:
        for case in CASES[topic].ordinary, *exam.awkward(topic).values():
            with exam.trying("Learning", "Other runs and folds share it, so work on a copy.", topic):
                part = ""
                with suppress(Exception):  # for another check to report
                    part = _changed_input(exam.planned(topic, case))
                if part:
                    raise Flaw(f"it changed `{part}`")


def _changed_input(run: Run) -> str:
    data = run.arrange()
    if isinstance(data, Dataset):
        data = finish(run.learner.preparing(data, []))[1]
    inputs = {"data": data, "source": run.source.arrays, "self": run.algorithm}
    before = contents(inputs)
    model = finish(run.learner.fitting(data))
    if isinstance(data, Dataset) and run.task.scoring:
        finish(model.answering(data.X, bool(data.classes) and model.has_probabilities))
    return difference(before, contents(inputs))


def copes(exam: Exam) -> None:
    refused = []
    for topic in exam.topics:
        for name, case in CASES[topic].awkward.items():
            with exam.trying(f"With {name}", _COPE, topic):
                try:
                    _require_sound(topic, exam.finished(topic, case))
                except BadAnswer:
                    raise
                except InputError as refusal:
                    if len(str(refusal).split()) < 3 and str(refusal).isascii():
                        raise Flaw(f"it was refused with only “{refusal}”") from None
                    refused.append(name)
    if refused:
        exam.result.notes.append(f"Refused: {listed(dict.fromkeys(refused), len(refused))}.")


def saves(exam: Exam) -> None:
    for topic in exam.topics:
        for name, case in {"": CASES[topic].ordinary, **exam.awkward(topic, few=True)}.items():
            with exam.trying(f"Saving a run{name and f' with {name}'}", _ALL_IN_FIELDS, topic):
                try:
                    run = exam.finished(topic, case)
                    saved = result_of(topic, run)
                except Exception:  # for another check to report
                    continue
                _require_storable(run.fitted.model)
                loaded = exam.reloaded(run)
                if loaded.needs_refit:
                    _require_same(
                        topic, saved, loaded.refit(), "after Refit", "Let the estimator take `random_state`."
                    )
                else:
                    _require_same(topic, saved, loaded, "after loading", _ALL_IN_FIELDS)
            if exam.result.problems:
                return


def _require_storable(model: Model) -> None:
    for name, value in fields_of(model).items():
        try:
            Packer().packed(value, 0)
        except Unstorable as error:
            raise Flaw(f"`{type(model).__name__}.{name}` holds {error}", _PLAIN_FIELDS) from None
