"""The pytest fixture. Every test run on the machine imports this, so it imports nothing until it is used."""

from collections.abc import Callable, Iterator
from contextlib import closing
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from fivetribes.conformance.report import Report


@pytest.fixture(scope="session")
def check_plugin() -> "Iterator[Callable[..., Report]]":
    """`check_plugin("acme.lms")` fails the test unless that plugin passes `fivetribes plugins check`."""
    from fivetribes.conformance.checker import PATIENCE, Checker

    with closing(Checker()) as checker:

        def check(plugin_id: str, timeout: float = PATIENCE) -> "Report":
            report = checker.check(plugin_id, timeout)
            if not report.passed:
                pytest.fail(str(report), pytrace=False)
            return report

        yield check
