"""What a model of sequences says of each token, beside what the training tokens alone would suggest."""

from dataclasses import replace
from typing import Any

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.model import Model
from fivetribes.contract.pauses import quietly
from fivetribes.contract.sequential import Forecaster, SequenceModel, Tagger
from fivetribes.data.sequences import Sequences, positions_in
from fivetribes.data.tokens import Tokens
from fivetribes.errors import BadAnswer, PluginFault
from fivetribes.evaluation.predictions import TOKEN_FACTS, Predictions
from fivetribes.translation import tr

_PREDICTING = Progress(stage="Predicting")


def token_predictions(model: Model, taught: Sequences, tokens: Tokens) -> Steps[Predictions]:
    """`taught` is what the model learnt from."""
    sequences, own = tokens.threaded
    answers = yield from answering(model, taught, sequences, tokens.forecast)
    assert isinstance(model, SequenceModel)
    logs = yield from quietly(model.likelihoods(_untagged(sequences)), _PREDICTING)
    _require_likelihoods(model, logs, len(sequences), needed=not tokens.classes)
    paths = None
    if isinstance(model, Tagger) and tokens.tagged and not model.hidden:
        given = positions_in(taught.tag_names, model.answers)[answers]
        paths = yield from quietly(model.path_likelihoods(_untagged(sequences), given), _PREDICTING)
        _require_likelihoods(model, paths, len(sequences), needed=False)
    said = naive_predictions(taught, tokens, logs, paths)
    return replace(said, predicted=answers[own].astype(tokens.y.dtype))


def naive_predictions(
    taught: Sequences, tokens: Tokens, logs: np.ndarray | None = None, paths: np.ndarray | None = None
) -> Predictions:
    """Those of the baseline, which ignores order. A model's likelihoods are to be kept with them."""
    sequences, own = tokens.threaded
    counts = np.bincount(taught.symbols + 1, minlength=len(taught.names) + 1)[1:]
    known = np.append(positions_in(sequences.names, taught.names), -1)[sequences.symbols]
    times, present = np.append(counts, 0)[known], sequences.symbols >= 0
    facts = np.zeros(len(own), TOKEN_FACTS)
    if tokens.tagged:
        facts["naive"] = _commonest_tags(taught.symbols, taught, len(taught.names))[known]
        facts["novel"] = present & (times == 0)
    else:
        facts["naive"] = counts.argmax()
    # One more than each count, with one more symbol for all that were never seen.
    naive = present * np.log((times + 1) / (counts.sum() + np.count_nonzero(counts) + 1))
    starts, scored = sequences.starts[:-1], np.add.reduceat(own, sequences.starts[:-1], dtype=np.int64)
    facts = facts[own]
    facts["first"][scored.cumsum() - scored] = tokens.tagged
    totals = {
        "likelihood": np.nan if logs is None else logs,
        "path_likelihood": np.nan if paths is None else paths,
        "naive_likelihood": np.add.reduceat(naive, starts),
        "span": np.add.reduceat(present, starts, dtype=np.int64),
    }
    for name, total in totals.items():
        facts[name] = np.repeat(total / scored, scored)
    return Predictions(tokens.y, facts["naive"], len(tokens.classes), rows=tokens.rows, tokens=facts)


def answering(model: Model, taught: Sequences, sequences: Sequences, forecast: bool) -> Steps[np.ndarray]:
    """For each token, a position in the names or tags of `taught`; with no tags, in the model's answers."""
    kind = Forecaster if forecast else Tagger
    if not isinstance(model, kind):
        raise PluginFault(tr("For this task, `fit` must return a {name}", name=kind.__name__))
    answers = yield from _answers(model, sequences)
    if not forecast and taught.tags is None:
        return answers
    if isinstance(model, Tagger) and model.hidden:  # each state stands for its commonest tag in training
        return _commonest_tags((yield from _answers(model, taught)), taught, len(model.answers))[answers]
    answers = positions_in(model.answers, taught.names if forecast else taught.tag_names)[answers]
    if answers.min() < 0:
        raise BadAnswer(tr("The model gave an answer that the data does not hold."))
    return answers


def _answers(model: SequenceModel, sequences: Sequences) -> Steps[np.ndarray]:
    answers = yield from quietly(model.answering_tokens(_untagged(sequences)), _PREDICTING)
    if np.shape(answers) != sequences.symbols.shape or np.asarray(answers).dtype.kind not in "iu":
        raise PluginFault(
            tr("{name}.answering_tokens must give a whole number for each token", name=type(model).__name__)
        )
    if not 0 <= np.min(answers) <= np.max(answers) < len(model.answers):
        raise BadAnswer(tr("The model gave an answer that does not exist."))
    return np.asarray(answers, np.int64)


def _require_likelihoods(model: Model, logs: Any, sequences: int, needed: bool) -> None:
    if logs is None and needed:
        raise BadAnswer(tr("With no tags a model is scored by its likelihood, and this one gives none."))
    if logs is not None and (np.shape(logs) != (sequences,) or not (np.asarray(logs) < np.inf).all()):
        raise PluginFault(
            tr("{name}.likelihoods must give a logarithm for each sequence", name=type(model).__name__)
        )


def _untagged(sequences: Sequences) -> Sequences:
    return replace(sequences, tags=None, tag_names=())


def _commonest_tags(keys: np.ndarray, taught: Sequences, size: int) -> np.ndarray:
    """For each key of the training tokens. One that has none, and a last for -1, get the commonest of all."""
    assert taught.tags is not None
    tags, width = taught.tags, len(taught.tag_names)
    overall = np.bincount(tags[tags >= 0], minlength=width)
    usable = (tags >= 0) & (keys >= 0)
    pairs, counts = np.unique(keys[usable].astype(np.int64) * width + tags[usable], return_counts=True)
    best_first = pairs[np.lexsort((-overall[pairs % width], -counts))]
    found, firsts = np.unique(best_first // width, return_index=True)
    commonest = np.full(size + 1, overall.argmax())
    commonest[found] = best_first[firsts] % width
    return commonest
