from pathlib import Path

import numpy as np
import pytest

import fivetribes


@pytest.fixture(scope="session")
def inputs():
    """Invented files, each with one kind of awkwardness."""
    return Path(__file__).parents[3] / "fixtures" / "inputs"


@pytest.fixture(scope="session")
def clean_text(inputs):
    return (inputs / "clean.csv").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def contents():
    """All that a table or baskets hold, in a form that `==` compares."""

    def of(data):
        if isinstance(data, fivetribes.Baskets):
            return [sorted(data.basket(index)) for index in range(len(data))]
        return [
            (c.name, c.kind, c.role, c.categories, np.where(c.gaps(), None, c.values).tolist())
            for c in data.columns
        ]

    return of


@pytest.fixture(scope="session")
def clean(inputs, contents):
    return contents(fivetribes.read(inputs / "clean.csv"))


@pytest.fixture
def saved(tmp_path):
    def save(content, name="data.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.fixture
def read_text(saved):
    return lambda content, name="data.csv", **options: fivetribes.read(saved(content, name), **options)
