"""A folder of wheels that installs on another kind of computer with no index.

uv chooses the packages, because pip judges conditions such as `sys_platform == "win32"` by the computer that
it runs on. pip fetches them, which uv cannot do.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.metadata import distributions
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory

from packaging.utils import InvalidWheelFilename, parse_wheel_filename

from fivetribes.errors import InputError
from fivetribes.labs import own_wheel
from fivetribes.labs.note import note
from fivetribes.labs.targets import MACOS, Target
from fivetribes.translation import tr


@dataclass(frozen=True)
class Bundle:
    target: Target
    python: str
    cluster: bool = False
    plugins: Sequence[Path] = ()  # wheels, or folders to build them from
    index: str | None = None

    def make(self, folder: Path, tell: Callable[[str], None]) -> None:
        """The folder appears only once it is known to be complete."""
        folder = folder.expanduser().resolve()
        partial = folder.with_name(f".{folder.name[:30]}-{token_hex(4)}.partial")
        try:
            self._refuse_mistakes(folder)
            (partial / "wheels").mkdir(parents=True)
            with TemporaryDirectory() as scratch:
                self._fill(partial, Path(scratch), tell)
            if folder.exists():
                folder.rmdir()
            partial.rename(folder)
        except OSError as error:
            raise InputError(
                tr(
                    "{folder} could not be written: {strerror}.",
                    folder=folder,
                    strerror=error.strerror or error,
                )
            ) from None
        finally:
            shutil.rmtree(partial, ignore_errors=True)

    def _refuse_mistakes(self, folder: Path) -> None:
        if folder.exists() and (folder.is_file() or any(folder.iterdir()) or folder == Path.cwd()):
            raise InputError(tr("{folder} is already in use. Name a new folder.", folder=folder))
        for plugin in self.plugins:
            if not ((plugin.is_file() and plugin.suffix == ".whl") or (plugin / "pyproject.toml").is_file()):
                raise InputError(
                    tr(
                        "The plugin {plugin} is neither a wheel nor a folder with a pyproject.toml.",
                        plugin=plugin,
                    )
                )

    def _fill(self, folder: Path, scratch: Path, tell: Callable[[str], None]) -> None:
        wheels = folder / "wheels"
        ours = own_wheel.pack(wheels)
        for plugin in self.plugins:
            self._add(plugin, wheels, scratch)
        local = {_name(wheel): wheel for wheel in wheels.iterdir()}
        if len(local) <= len(self.plugins) or local[_name(ours)] != ours:
            raise InputError(
                tr("Two plugins have the same name, or one is Five Tribes itself. Give each once.")
            )
        extras = {ours: "[cluster]"} if self.cluster else {}
        wanted = [f"{name}{extras.get(wheel, '')} @ {wheel.as_uri()}" for name, wheel in local.items()]

        tell(
            tr(
                "Choosing packages for {title}, with Python {python}.",
                title=self.target.title,
                python=self.python,
            )
        )
        pins = [pin for pin in self._resolve(wanted, scratch, *self._index) if " @ " not in pin]
        tell(tr("Fetching {count} wheels.", count=len(pins)))
        platforms = [f"--platform={tag}" for tag in self.target.tags]
        options = ["--no-deps", "--only-binary=:all:", f"--python-version={self.python}", *platforms]
        options += ["--implementation=cp", "--ignore-requires-python", "--dest", str(wheels), *self._index]
        _call(tr("The wheels could not be fetched"), [*_PIP, "download", "--quiet", *options, *pins], scratch)

        tell(tr("Checking that the folder needs no index."))
        self._resolve(
            wanted, scratch, "--no-index", "--offline", "--no-cache", "--find-links", wheels.as_uri()
        )
        self._describe(folder)

    @property
    def _index(self) -> list[str]:
        return [f"--index-url={self.index}"] if self.index else []

    def _add(self, plugin: Path, wheels: Path, scratch: Path) -> None:
        if plugin.is_file():
            shutil.copyfile(plugin, wheels / plugin.name)
            return
        command = [*_PIP, "wheel", "--quiet", "--no-deps", "--wheel-dir", str(wheels), *self._index]
        _call(
            tr("The plugin {plugin} could not be built", plugin=plugin),
            [*command, str(plugin.resolve())],
            scratch,
        )

    def _resolve(self, wanted: list[str], scratch: Path, *options: str) -> list[str]:
        # Where it can, uv keeps the versions in its output file: here, those tried on this computer.
        chosen = scratch / "chosen.txt"
        chosen.write_text("".join(f"{each.name}=={each.version}\n" for each in distributions()), "utf-8")
        (scratch / "wanted.txt").write_text("\n".join(wanted), "utf-8")
        command = [_uv(), "pip", "compile", "wanted.txt", "--output-file", chosen.name, "--quiet"]
        command += ["--python", sys.executable, "--python-version", self.python, "--only-binary", ":all:"]
        command += ["--python-platform", self.target.triple, "--no-header", "--no-annotate", *options]
        _call(
            tr(
                "No set of wheels was found for {title} and Python {python}",
                title=self.target.title,
                python=self.python,
            ),
            command,
            scratch,
        )
        return chosen.read_text("utf-8").splitlines()

    def _describe(self, folder: Path) -> None:
        lines = ["--no-index", "--find-links wheels"]
        for wheel in sorted((folder / "wheels").iterdir(), key=_name):
            name, version, *_ = parse_wheel_filename(wheel.name)
            with wheel.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
            lines.append(f"{name}=={version} --hash=sha256:{digest}")
        (folder / "requirements.txt").write_text("\n".join(lines) + "\n", "utf-8")
        needs = {key: getattr(self.target, key) for key in ("title", "system", "machine")}
        (folder / "needs.json").write_text(json.dumps(needs | {"python": self.python}, indent=2), "utf-8")
        (folder / "README.txt").write_text(note(self.target, self.python), "utf-8")
        shutil.copyfile(Path(__file__).with_name("install.py"), folder / "install.py")


_PIP = (sys.executable, "-m", "pip", "--disable-pip-version-check")


def _name(wheel: Path) -> str:
    try:
        return parse_wheel_filename(wheel.name)[0]
    except InvalidWheelFilename:
        raise InputError(
            tr("{name} is not named as a wheel. Keep the name that it was built with.", name=wheel.name)
        ) from None


def _uv() -> str:
    """`uv run` says where it is."""
    folders = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    if found := shutil.which(os.environ.get("UV", "uv"), path=folders):
        return found
    raise InputError(
        tr(
            'Making this folder needs uv. Install it with: "{executable}" -m pip install uv',
            executable=sys.executable,
        )
    )


def _call(failure: str, command: list[str], scratch: Path) -> None:
    variables = os.environ | {"MACOSX_DEPLOYMENT_TARGET": MACOS, "NO_COLOR": "1", "PYTHONIOENCODING": "utf-8"}
    done = subprocess.run(command, cwd=scratch, env=variables, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        raise InputError(f"{failure}:\n{done.stderr.decode(errors='replace').strip()}")
