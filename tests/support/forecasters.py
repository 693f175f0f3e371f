"""Forecasters of numbers for tests: an autoregression, and one that cheats."""

import numpy as np

from fivetribes import Algorithm, Field, Plugin, Progress, SeriesForecaster
from fivetribes.contract.discovery import installed


def _windows(values, lags):
    """The latest values at each step, less the very latest."""
    padded = np.append(np.full(lags, values[0]), values)
    return np.lib.stride_tricks.sliding_window_view(padded, lags + 1)[:, :-1] - values[:, None]


class Lags(SeriesForecaster):
    weights: np.ndarray

    def forecasting(self, values):
        yield
        return values + _windows(values, len(self.weights)) @ self.weights


class Autoregression(Algorithm):
    lags: int = Field(13, ge=1, le=50, description="How far it looks back.", search=[1, 13])

    def fit(self, data, rng):
        model = Lags(weights=np.linalg.lstsq(_windows(data.values, self.lags)[:-1], np.diff(data.values))[0])
        yield Progress(1, 1, {"values": len(data)}, lambda: model)
        return model


class Peeking(SeriesForecaster):
    def forecasting(self, values):
        yield
        return np.append(values[1:], values[-1])


class Cheat(Algorithm):
    def fit(self, data, rng):
        yield Progress()
        return Peeking()


PLUGINS = [
    Plugin("test.lags", "Autoregression", ["forecasting"], Autoregression, suits=["series"]),
    Plugin("test.cheat", "Cheat", ["forecasting"], Cheat, suits=["series"]),
]


def with_forecasters(monkeypatch):
    monkeypatch.setattr(installed(), "plugins", installed().plugins | {p.id: p for p in PLUGINS})
    return installed()
