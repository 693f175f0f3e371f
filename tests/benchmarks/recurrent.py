"""Recurrent networks beside the same ones in PyTorch. Our time includes reading and scoring the data."""

from functools import partial

import numpy as np

from benchmarks.harness import OURS, THREADS, Job

PEER = "PyTorch"
UNITS, EMBEDDING, RATE, LOOK_BACK = 64, 32, 0.005, 24
SHARED = {"units": UNITS, "learning_rate_init": RATE, "validation_fraction": 0, "alpha": 0, "dropout": 0}


def tagged(count, seed):
    """Sequences of 20 symbols, each tagged by the symbols before and after it, with a tenth at random."""
    rng = np.random.default_rng(seed)
    symbols = rng.integers(50, size=(count, 20))
    padded = np.pad(symbols, ((0, 0), (2, 1)))
    tags = padded[:, :-3] % 4 * 3 + padded[:, 3:] % 3
    return symbols, np.where(rng.random(tags.shape) < 0.1, rng.integers(12, size=tags.shape), tags)


def waves(length):
    """Twice the length: the first half is learnt from."""
    steps = np.arange(2 * length)
    return np.sin(steps / 2) + np.sin(steps / 5.3) + np.random.default_rng(0).normal(0, 0.1, len(steps))


def accuracy(said, tags):
    return f"accuracy {np.mean(said == tags.ravel()):.4f} on unseen sequences"


def error(forecasts, values):
    half = len(values) // 2
    return f"RMSE {np.sqrt(np.mean((forecasts[half - 1 : -1] - values[half:]) ** 2)):.4f} on later values"


def our_tagger(cell, count, epochs, batch):
    import pandas as pd

    import fivetribes
    from fivetribes.contract.algorithm import finish
    from fivetribes.data.sequences import Sequences

    (symbols, tags), (unseen, truth) = tagged(count, 0), tagged(500, 1)
    named = {"word": ("s", symbols), "tag": ("t", tags)}
    columns = {
        name: pd.Categorical.from_codes(codes.ravel(), [f"{letter}{n}" for n in range(codes.max() + 1)])
        for name, (letter, codes) in named.items()
    }
    frame = pd.DataFrame({"sentence": np.repeat(np.arange(count), 20), **columns})
    later = Sequences(np.arange(501) * 20, unseen.ravel().astype(np.int32), tuple(columns["word"].categories))

    def quality(run):
        codes = np.array([int(name[1:]) for name in run.model.answers])
        return accuracy(codes[finish(run.model.answering_tokens(later))], truth)

    settings = SHARED | {"cell": cell, "epochs": epochs, "batch_size": batch}
    return lambda: fivetribes.fit("rnn", frame, target="tag", **settings), quality


def our_forecaster(cell, length, epochs, batch):
    import pandas as pd

    import fivetribes
    from fivetribes.contract.algorithm import finish

    values = waves(length)
    # With no test data, a second network would be trained to judge this one by.
    frame, later = (pd.DataFrame({"value": part}) for part in np.split(values, 2))
    settings = SHARED | {"cell": cell, "epochs": epochs, "batch_size": batch, "period": 0}
    return (
        lambda: fivetribes.fit("rnn", frame, target="value", test=later, **settings),
        lambda run: error(finish(run.model.forecasting(values)), values),
    )


def trained(cell, inputs, targets, loss_of, outputs, epochs, batch):
    """Returns the network as a function. Whole numbers are symbols, and are read in both directions."""
    import torch
    from torch import nn

    torch.set_num_threads(int(THREADS))
    torch.manual_seed(0)
    symbols = not inputs.is_floating_point()
    table, width = (nn.Embedding(50, EMBEDDING), EMBEDDING) if symbols else (nn.Identity(), inputs.shape[-1])
    kind = {"gru": nn.GRU, "lstm": nn.LSTM, "elman": nn.RNN}[cell]
    loop = kind(width, UNITS, batch_first=True, bidirectional=symbols)
    head = nn.Linear(UNITS * (1 + symbols) + width, outputs)
    weights = list(nn.ModuleList([table, loop, head]).parameters())
    optimiser = torch.optim.Adam(weights, RATE, fused=True)

    def network(part):
        read = table(part)
        return head(torch.cat([loop(read)[0], read], dim=-1))

    for epoch in range(epochs):
        optimiser.param_groups[0]["lr"] = RATE * min(1, 2 * (1 - epoch / epochs))
        for chosen in torch.randperm(len(inputs)).split(batch):
            optimiser.zero_grad()
            loss_of(network(inputs[chosen]), targets[chosen]).backward()
            nn.utils.clip_grad_norm_(weights, 1.0)
            optimiser.step()
    return torch.no_grad()(network)


def peer_tagger(cell, count, epochs, batch):
    import torch

    (symbols, tags), (unseen, truth) = map(torch.tensor, tagged(count, 0)), tagged(500, 1)

    def loss_of(sums, wanted):
        return torch.nn.functional.cross_entropy(sums.flatten(0, 1), wanted.flatten())

    return (
        partial(trained, cell, symbols, tags, loss_of, 12, epochs, batch),
        lambda network: accuracy(network(torch.tensor(unseen)).argmax(-1).numpy().ravel(), truth),
    )


def peer_forecaster(cell, length, epochs, batch):
    """The same inputs and the same windows, of which the first steps are only read."""
    import torch

    values = waves(length)
    changes = np.diff(values, prepend=values[0])
    spread = changes[:length].std()
    read = torch.tensor(np.column_stack([changes / spread, values / values[:length].std()])).float()
    cut = (0, 3 * LOOK_BACK, 2 * LOOK_BACK)
    inputs, targets = read[: length - 1].unfold(*cut).mT.contiguous(), read[1:length, 0].unfold(*cut)

    def loss_of(sums, wanted):
        return torch.nn.functional.mse_loss(sums[:, LOOK_BACK:, 0], wanted[:, LOOK_BACK:]) / 2

    return (
        partial(trained, cell, inputs, targets, loss_of, 1, epochs, batch),
        lambda network: error(values + spread * network(read[None])[0, :, 0].numpy(), values),
    )


def job(name, ours, peer, *settings, floor=None):
    contenders = {OURS: partial(ours, *settings), PEER: partial(peer, *settings)}
    return Job(f"Recurrent, {name}", contenders, {PEER: floor} if floor else {})


TAGGERS, FORECASTERS = (our_tagger, peer_tagger), (our_forecaster, peer_forecaster)
JOBS = [
    job("GRU tagger, 40k tokens, 5 epochs", *TAGGERS, "gru", 2000, 5, 24, floor=1),
    job("LSTM tagger, 40k tokens, 5 epochs", *TAGGERS, "lstm", 2000, 5, 24, floor=1),
    job("GRU on a series of 20k, 10 epochs", *FORECASTERS, "gru", 20_000, 10, 12, floor=1),
    job("LSTM on a series of 20k, 10 epochs", *FORECASTERS, "lstm", 20_000, 10, 12, floor=1),
    job("Elman tagger", *TAGGERS, "elman", 2000, 5, 24),
    job("small tagger: 150 sequences, 50 epochs", *TAGGERS, "gru", 150, 50, 6),
    job("large tagger: 400k tokens, 2 epochs", *TAGGERS, "gru", 20_000, 2, 48),
]
