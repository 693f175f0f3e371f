"""The convolutional network beside the same one in PyTorch: its layers, batches, optimiser and rates.

Our time includes reading the DataFrame and scoring the training rows. Neither side jitters the pictures.
`python -m benchmarks.convolutional` cross-validates the defaults on the digits, and fails below 98%.
"""

import math
import sys
from functools import partial
from itertools import pairwise

import numpy as np

from benchmarks.harness import OURS, THREADS, Job
from benchmarks.neural import described

BATCH, RATE, HIDDEN = 32, 0.004, 64


def digits():
    from sklearn.datasets import load_digits

    data = load_digits()
    return data.images[..., None], data.target


def enlarged(side, channels=1, count=4000):
    """The digits at a random size, slant, place and tint. Even and odd ones never share an original."""
    from PIL import Image

    (small, y), rng = digits(), np.random.default_rng(0)
    chosen, pictures = np.arange(count) % (len(y) - 1), []
    for digit in small[chosen, :, :, 0]:
        size, page = int(side * rng.uniform(0.6, 0.8)), Image.new("F", (side, side))
        turned = Image.fromarray(np.float32(digit)).resize((size, size)).rotate(rng.uniform(-15, 15))
        page.paste(turned, tuple(rng.integers(side - size, size=2).tolist()))
        pictures.append(np.array(page)[..., None] * rng.uniform(0.5, 1, channels))
    return np.array(pictures), y[chosen]


def ours(make, filters, epochs):
    import pandas as pd

    import fivetribes
    from fivetribes.data.pixels import pixel_names

    X, y = make()
    frame = pd.DataFrame(X.reshape(len(X), -1), columns=pixel_names(X.shape[1:])).assign(y=pd.Categorical(y))
    training, unseen = frame[::2].copy(), frame[1::2].copy()
    settings = {"filters": filters, "epochs": epochs, "batch_size": BATCH, "learning_rate_init": RATE}
    settings |= {"hidden_layer_sizes": HIDDEN, "jitter": 0, "alpha": 0, "validation_fraction": 0}
    return (
        lambda: fivetribes.fit("cnn", training, target="y", **settings),
        lambda run: described(run.predict(unseen).astype(y.dtype), y[1::2]),
    )


def peer(make, filters, epochs):
    """With channels last, fused Adam and pooling before ReLU, which are its fastest on a CPU."""
    import torch
    from torch import nn

    from fivetribes.algorithms.neural.convolutional.automatic import rate_share
    from fivetribes.algorithms.neural.convolutional.batches import WARM_UP
    from fivetribes.algorithms.neural.convolutional.design import Design, pools_for

    torch.set_num_threads(int(THREADS))
    X, y = make()
    shape, centre, spread = X.shape[1:], X[::2].mean(), X[::2].std()
    design = Design.of(shape, filters, 3, pools_for(shape, len(filters), 2), [HIDDEN, y.max() + 1])

    def tensor(pictures):
        return torch.from_numpy(np.float32((pictures - centre) / spread)).permute(0, 3, 1, 2)

    def fit():
        torch.manual_seed(0)
        layers = []
        for stage in design.stages:
            layers.append(nn.Conv2d(stage.channels, stage.filters, stage.side, padding=1))
            layers += [nn.MaxPool2d(stage.pool, ceil_mode=True)] * (stage.pool > 1) + [nn.ReLU(inplace=True)]
        first, last = (nn.Linear(*sizes) for sizes in pairwise(design.dense))
        network = nn.Sequential(*layers, nn.Flatten(), first, nn.ReLU(inplace=True), last)
        network.to(memory_format=torch.channels_last)
        optimiser = torch.optim.Adam(network.parameters(), fused=True)
        inputs, targets, batches = tensor(X[::2]), torch.tensor(y[::2]), math.ceil(len(y[::2]) / BATCH)
        for epoch in range(epochs):
            for step, rows in enumerate(torch.randperm(len(inputs)).split(BATCH), epoch * batches + 1):
                optimiser.param_groups[0]["lr"] = RATE * rate_share(epoch / epochs) * min(1, step / WARM_UP)
                optimiser.zero_grad()
                nn.functional.cross_entropy(network(inputs[rows]), targets[rows]).backward()
                optimiser.step()
        return network

    return fit, lambda network: described(network(tensor(X[1::2])).argmax(1).numpy(), y[1::2])


def job(name, *settings, floored=True):
    contenders = {OURS: partial(ours, *settings), "PyTorch": partial(peer, *settings)}
    return Job(f"Convolutional network, {name}", contenders, {"PyTorch": 1} if floored else {})


JOBS = [
    job("900 pictures of 8 x 8, 20 epochs", digits, (16, 32), 20),
    job("2,000 pictures of 28 x 28, 8 epochs", partial(enlarged, 28), (16, 32, 32), 8),
    job(
        "2,000 colour pictures of 32 x 32, 8 epochs", partial(enlarged, 32, 3), (16, 32, 32), 8, floored=False
    ),
]

if __name__ == "__main__":
    import fivetribes

    runs = (
        fivetribes.fit("cnn", "sample:digits", cv=folds, seed=seed) for folds in (5, 10) for seed in range(3)
    )
    scores = [run.scores["cv"]["accuracy"] for run in runs]
    print("5 folds and then 10, with three seeds each:", ", ".join(f"{score:.2%}" for score in scores))
    sys.exit(min(scores) < 0.98)
