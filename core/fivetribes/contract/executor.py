"""Where independent fits are carried out."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from fivetribes.contract.algorithm import Result, Steps
from fivetribes.contract.threads import together

Item = TypeVar("Item")


class Executor:
    """This one uses the computer's own threads."""

    def mapping(
        self,
        job: Callable[[Item], Steps[Result]],
        items: Sequence[Item],
        arrived: Callable[[int, Result], None],
        stage: str,
    ) -> Steps[None]:
        """Do `job` for each item, and hand over its position and result as each ends, on any thread.

        `job` holds whatever the items share. It may be copied to other machines, and may be done twice.
        """

        def one(position: int, item: Item) -> Steps[None]:
            arrived(position, (yield from job(item)))

        yield from together([one(position, item) for position, item in enumerate(items)], stage)


LOCAL = Executor()
