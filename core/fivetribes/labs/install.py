"""Installs Five Tribes from the folder that holds this file, with no network: python install.py DESTINATION

It is copied into each folder of wheels, so it uses only the standard library.
"""

import json
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
PYTHON = sysconfig.get_python_version()
MARK = f"fivetribes-for-python-{PYTHON}"
# From its wheel, but not as a program named pip, which Windows would not let install itself.
RUN_PIP = (
    "import runpy, sys; sys.path.insert(0, sys.argv.pop(1)); runpy.run_module('pip', run_name='__main__')"
)


def refuse(message: str) -> None:
    print("Error: " + message, file=sys.stderr)
    sys.exit(2)


def check(destination: Path) -> None:
    needs = json.loads((HERE / "needs.json").read_text("utf-8"))
    # Windows runs Pythons that were built for other processors.
    machine = sysconfig.get_platform().rpartition("-")[2] if os.name == "nt" else platform.machine()
    if (sys.platform, machine) != (needs["system"], needs["machine"]):
        refuse(f"This folder is for {needs['title']}, and this Python is for {sysconfig.get_platform()}.")
    if needs["python"] != PYTHON:
        refuse(f"This folder is for Python {needs['python']}, not {PYTHON}. Run install.py with that one.")
    in_use = destination.exists() and (destination.is_file() or any(destination.iterdir()))
    if in_use and not (destination / MARK).exists():
        refuse(f"{destination} is already in use. Name a new folder.")


def install(destination: Path) -> None:
    """A second time, it brings the same destination up to date."""
    fresh = not destination.exists()
    os.umask(0o022)  # so that every user can read it
    venv.create(destination, symlinks=os.name != "nt")  # without pip: Debian's Python cannot supply one
    (destination / MARK).touch()
    programs = destination / ("Scripts" if os.name == "nt" else "bin")
    python = [str(programs / "python"), "-I"]
    pip = [*python, "-c", RUN_PIP, str(next(HERE.glob("wheels/pip-*.whl"), "")), "--isolated"]
    options = ["--quiet", "--no-index", "--no-cache-dir", "--no-compile", "--force-reinstall"]
    options += ["--disable-pip-version-check", "--no-warn-script-location", "--root-user-action=ignore"]
    print("Installing. This takes a minute or two.", flush=True)
    if subprocess.call([*pip, "install", *options, "-r", "requirements.txt"], cwd=HERE):
        if fresh:
            shutil.rmtree(destination, ignore_errors=True)
        refuse(
            "The packages could not be installed. If a wheel is missing or damaged, copy the folder again."
        )
    # Users who cannot write here would compile the sources at every launch. Some files are only templates.
    subprocess.call([*python, "-m", "compileall", "-qq", "-j0", str(destination)])
    print(f"Installed. Start it with: {programs / 'fivetribes'}")


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        refuse("Name the folder to install into: python install.py DESTINATION")
    place = Path(sys.argv[1]).expanduser().absolute()
    try:
        check(place)
        install(place)
    except OSError as error:
        refuse(
            f"{error.filename or place} could not be used: {error.strerror}. An administrator may be needed."
        )
