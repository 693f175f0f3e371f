"""What a lesson file holds."""

import tomllib
from pathlib import Path
from typing import Any, Literal, Self

import pydantic

from fivetribes.contract.refusals import reason_for
from fivetribes.errors import InputError
from fivetribes.language import ENGLISH, current
from fivetribes.translation import in_script, tr

MOST_BYTES, MOST_STEPS = 1_000_000, 100


class _Part(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, extra="forbid")


class _Worded(_Part):
    title: str
    text: str = ""
    title_zh: str = ""
    text_zh: str = ""

    @property
    def heading(self) -> str:
        return _spoken(self.title, self.title_zh)

    @property
    def body(self) -> str:
        return _spoken(self.text, self.text_zh)


def _spoken(own: str, chinese: str) -> str:
    return (in_script(chinese) if chinese and current() != ENGLISH else own).strip()


class Entrant(_Part):
    algorithm: str
    settings: dict[str, Any] = {}


class Playground(_Part):
    task: Literal["classification", "regression", "clustering"] = "classification"
    pattern: str | None = None
    count: int | None = None
    noise: float | None = None
    algorithms: tuple[Entrant, ...] = ()


class Step(_Worded):
    data: str = ""
    target: str | None = None
    algorithm: str = ""
    settings: dict[str, Any] = {}
    check: Literal["folds", "hold-out", "none"] = "folds"
    seed: int = pydantic.Field(0, ge=0)
    view: str = ""
    small_views: bool = False
    start: Literal["run", "step", "wait"] = "run"
    vary: str = ""
    values: str = ""
    tune: bool = False
    compare: tuple[str, ...] = ()
    playground: Playground | None = None

    @pydantic.model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum(map(bool, (self.algorithm, self.compare, self.playground))) > 1 or (self.vary and self.tune):
            raise ValueError(tr("a step does one thing: it runs, compares, varies, tunes or plays"))
        needs = {"settings": "algorithm", "view": "algorithm", "vary": "algorithm", "tune": "algorithm"}
        for key, needed in (needs | {"values": "vary", "target": "data"}).items():
            if getattr(self, key) and not getattr(self, needed):
                raise ValueError(tr("“{key}” needs “{needed}” beside it", key=key, needed=needed))
        return self


class _Contents(_Worded):
    steps: tuple[Step, ...] = pydantic.Field(min_length=1, max_length=MOST_STEPS)


class Lesson(_Contents):
    path: Path

    def data_step(self, index: int) -> Step | None:
        """The step whose data this one works on: itself, or the last before it that named any."""
        return next((step for step in self.steps[index::-1] if step.data), None)

    def fault(self, index: int, why: object) -> InputError:
        return _fault(self.path, index, why)


def read_lesson(path: str | Path) -> Lesson:
    """Only its form is checked here. `planning.check_lesson` also tries its data and its settings."""
    path = Path(path).absolute()
    try:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(tr("{name} is larger than 1 MB, so it is not a lesson.", name=path.name))
        contents = _Contents.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except OSError as error:
        raise InputError(tr("{name} cannot be read: {why}.", name=path.name, why=error.strerror)) from None
    except UnicodeError:
        raise InputError(tr("{name} is not UTF-8 text. Save it as UTF-8.", name=path.name)) from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(tr("{name} is not valid TOML: {why}.", name=path.name, why=error)) from None
    except pydantic.ValidationError as error:
        raise _refusal(path, error) from None
    return Lesson(path=path, **dict(contents))


def _refusal(path: Path, error: pydantic.ValidationError) -> InputError:
    problem = min(error.errors(), key=lambda each: each["type"] == "missing")  # a typing slip causes both
    place = problem["loc"]
    index = place[1] if len(place) > 1 and isinstance(place[1], int) else None
    key = ".".join(map(str, place if index is None else place[2:]))
    if problem["type"] == "extra_forbidden":
        return _fault(path, index, tr("“{key}” is not something that a lesson can say.", key=key))
    if problem["type"] == "missing":
        return _fault(path, index, tr("“{key}” is missing.", key=key))
    if problem["type"] in ("too_short", "too_long"):
        return _fault(path, index, tr("A lesson has from 1 to {most} steps.", most=MOST_STEPS))
    reason = reason_for(problem)
    said = (
        tr("“{key}” is wrong: {reason}.", key=key, reason=reason) if key else tr("{reason}.", reason=reason)
    )
    return _fault(path, index, said)


def _fault(path: Path, index: int | None, why: object) -> InputError:
    if index is None:
        return InputError(tr("The lesson {name}: {why}", name=path.name, why=why))
    return InputError(
        tr("The lesson {name}, step {number}: {why}", name=path.name, number=index + 1, why=why)
    )
