"""The options that every command which learns from a file takes."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import wraps
from typing import Annotated, Any

import typer

from fivetribes.cli import output
from fivetribes.cli.projects import check_destination
from fivetribes.cli.reading_options import assignments, with_reading_options
from fivetribes.cluster.settings import Cluster
from fivetribes.contract.discovery import installed
from fivetribes.data.challenge import Challenge
from fivetribes.data.readers import options_asked, project_data, reading_for_sequences
from fivetribes.data.readers import reading as read_in_steps
from fivetribes.errors import InputError
from fivetribes.running.fit import configuring, plan
from fivetribes.running.options import Options, check_for, names_columns
from fivetribes.running.run import Run
from fivetribes.running.sequencing import suggesting_lines
from fivetribes.running.tasks import Source, takes_sequences
from fivetribes.storage.files import is_project
from fivetribes.translation import tr, tr_in
from fivetribes.words import typed_value

FILE_HELP = tr("A data file, a folder of pictures, or a sample such as sample:iris.")
_CHECKING = tr_in("heading", "Checking on unseen rows")
_CLUSTER = tr("Several machines")


def _option(help: str, metavar: str | None = None, *flags: str, panel: str | None = None) -> Any:
    return typer.Option(*flags, help=help, metavar=metavar, rich_help_panel=panel)


AsJson = Annotated[bool, _option(tr("Write JSON, for programs."), None, "--json")]
AlgorithmId = Annotated[str, typer.Argument(help=tr("An id from `fivetribes list`."))]
File = Annotated[str, typer.Argument(help=FILE_HELP)]
Target = Annotated[
    str | None, _option(tr("The column or relation to predict. Guessed if left out."), "COLUMN")
]
Ignore = Annotated[list[str] | None, _option(tr("A column not to learn from."), "COLUMN")]
Use = Annotated[
    list[str] | None, _option(tr("A label, such as free text, or a guessed target, to learn from."), "COLUMN")
]
Label = Annotated[list[str] | None, _option(tr("A column that only names the rows."), "COLUMN")]
Where = Annotated[list[str] | None, _option(tr('Use only rows such as "age > 30".'), "CONDITION")]
Aim = Annotated[str | None, _option(tr("The score to go by, such as f1, auc or mae."), "SCORE")]
Save = Annotated[str | None, _option(tr("Add the result to this .tribes file, which may be new."), "PROJECT")]


@dataclass
class Request:
    reading: dict[str, Any]
    target: Target = None
    ignore: Ignore = None
    use: Use = None
    label: Label = None
    where: Where = None
    settings: Annotated[
        list[str] | None, _option(tr("A parameter, as JSON or text."), "NAME=VALUE", "--set")
    ] = None
    prepare: Annotated[
        list[str] | None, _option(tr("A step of preparation, such as select=10."), "NAME=VALUE")
    ] = None
    cv: Annotated[
        str | None,
        _option(tr("Cross-validate; loo leaves one out, and 0 skips the check."), "FOLDS", panel=_CHECKING),
    ] = None
    holdout: Annotated[
        float | None, _option(tr("Keep back a share of the rows, such as 0.2."), "SHARE", panel=_CHECKING)
    ] = None
    repeats: Annotated[int, _option(tr("Deal the rows afresh this many times."), "N", panel=_CHECKING)] = 1
    group: Annotated[
        str | None, _option(tr("Keep rows that share a value here in one fold."), "COLUMN", panel=_CHECKING)
    ] = None
    time: Annotated[
        str | None,
        _option(
            tr('Predict later rows from earlier ones; "#" is the order of the rows.'),
            "COLUMN",
            panel=_CHECKING,
        ),
    ] = None
    test: Annotated[str | None, _option(tr("Score on this file's rows."), "FILE", panel=_CHECKING)] = None
    seed: Annotated[int, _option(tr("The same seed gives the same result."), "N")] = 0
    weights: Annotated[str | None, _option(tr("A column of row weights."), "COLUMN")] = None
    task: Annotated[
        str | None, _option(tr("classification or regression, if the guess is wrong."), "NAME")
    ] = None
    address: Annotated[
        str | None,
        typer.Option(
            "--cluster",
            help=tr("Run folds and trials on this Dask scheduler."),
            metavar="ADDRESS",
            envvar="FIVETRIBES_CLUSTER",
            rich_help_panel=_CLUSTER,
        ),
    ] = None
    tls_ca: Annotated[
        str | None, _option(tr("The certificate authority's file."), "FILE", panel=_CLUSTER)
    ] = None
    tls_cert: Annotated[str | None, _option(tr("Your certificate."), "FILE", panel=_CLUSTER)] = None
    tls_key: Annotated[str | None, _option(tr("Its key, if that is apart."), "FILE", panel=_CLUSTER)] = None
    save: Save = None
    name: Annotated[str | None, _option(tr("What to call it in the project."), "NAME", "--name")] = None
    as_json: AsJson = False

    @property
    def parameters(self) -> dict[str, Any]:
        return _values(self.settings, "--set")

    @property
    def cluster(self) -> Cluster | None:
        files = self.tls_ca, self.tls_cert, self.tls_key
        if any(files) and not self.address:
            raise InputError(tr("Certificates are for a cluster. Name it with --cluster ADDRESS."))
        return Cluster(self.address, *files).checked() if self.address else None

    def read(self, file: str | None, sequential: bool = False) -> tuple[Source | None, Options]:
        """The data, if there is a file, and what `plan` takes with it."""
        options: Any = {
            name: value for name in Options.__annotations__ if (value := getattr(self, name)) is not None
        }
        options |= {"prepare": _values(self.prepare, "--prepare"), "cv": self.cv and typed_value(self.cv)}
        check_for(options, sequential=True)  # a mistake should not wait for a large file
        self._check_saving()
        if file is None:
            for name in self.reading:
                raise InputError(tr("There is no file to read, so leave out “{name}”.", name=name))
            return None, options
        # Beside a project, whose data has been read already, the reading options are for the other file.
        mixed = self.test is not None and is_project(file) != is_project(self.test)
        reading = {each: {} if mixed and is_project(each) else self.reading for each in (file, self.test)}
        own = reading[file] or (reading_for_sequences(file) if sequential else {})
        source = read(file, own, as_table=names_columns(options))
        if self.test is not None:
            options["test"] = read(self.test, reading[self.test], as_table=True, like=source)
        return source, options

    def _check_saving(self) -> None:
        if self.name is not None and (self.save is None or not self.name.strip()):
            raise InputError(tr("--name takes a name for the run that --save PROJECT keeps. Give both."))
        if self.save is not None:
            check_destination(self.save, self.name)

    def plan(self, algorithm: str, file: str | None) -> Run:
        configuring(plugin := installed().find(algorithm), self.parameters)
        with suggesting_lines(sequential := takes_sequences(plugin)):
            source, options = self.read(file, sequential)
        return plan(algorithm, source, self.parameters, **options)


def with_request(command: Callable[..., None]) -> Callable[..., None]:
    """The command takes `request`, and gets an option for each of its fields and each way of reading."""

    @wraps(command)
    def wrapped(**arguments: Any) -> None:
        request = Request(**{field.name: arguments.pop(field.name) for field in fields(Request)})
        command(**arguments, request=request)

    own = [p for p in inspect.signature(command).parameters.values() if p.name != "request"]
    shared = [p.replace(kind=p.KEYWORD_ONLY) for p in inspect.signature(Request).parameters.values()]
    wrapped.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
    return with_reading_options(wrapped)


def read(file: str, reading: dict[str, Any], as_table: bool, like: Source | None = None) -> Source:
    options = options_asked(reading, as_table)
    source = output.with_progress(project_data(file, options)) if is_project(file) else file
    if like is None and isinstance(source, Challenge):
        return source
    return output.with_progress(read_in_steps(source, options, like))


def _values(texts: list[str] | None, option: str) -> dict[str, Any]:
    return {name: typed_value(text) for name, text in assignments(texts, option).items()}
