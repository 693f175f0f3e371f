"""Whose compiled kernels are loaded, tried on a plugin whose one kernel is quick to compile."""

import os
import subprocess
import sys

import pytest

from fivetribes.contract import folders

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it relies on Unix permissions")
as_root = pytest.mark.skipif(sys.platform == "win32" or os.getuid(), reason="only root can give files away")

NOBODY = 65534
ASK = """
import sys
sys.prefix = sys.argv[1]
from stranger.sums import three
assert three() == 3
print("loaded" if three.stats.cache_hits else "compiled")
"""


@pytest.fixture
def ask(tmp_path):
    """Calls the kernel in a new process, with an installation, a cache and a temporary folder of its own."""
    for name in ("stranger", "scratch"):
        (tmp_path / name).mkdir()
    source = "from fivetribes.contract.kernels import kernel\n@kernel\ndef three(): return 3"
    (tmp_path / "stranger" / "sums.py").write_text(source)

    def ask(cache, **variables):
        variables |= {"FIVETRIBES_CACHE": str(tmp_path / cache), "TMPDIR": str(tmp_path / "scratch")}
        command = [sys.executable, "-B", "-c", ASK, str(tmp_path / "prefix")]
        return subprocess.check_output(command, cwd=tmp_path, env=os.environ | variables, text=True).strip()

    return ask


def test_shared_kernels_are_loaded_only_on_their_processor_and_while_nobody_else_can_write(ask, tmp_path):
    assert ask("prefix/share/fivetribes") == "compiled"
    assert ask("ann") == "loaded"
    assert [ask("ann", NUMBA_CPU_NAME="generic") for _ in range(2)] == ["compiled", "loaded"]
    (tmp_path / "prefix" / "share").chmod(0o777)
    assert ask("bob") == "compiled"


def test_a_cache_that_others_can_write_to_gives_way_to_a_private_one(ask, tmp_path):
    assert ask("common") == "compiled"
    (tmp_path / "common").chmod(0o777)
    assert [ask("common") for _ in range(2)] == ["compiled", "loaded"]
    assert [*(tmp_path / "scratch").rglob("*.nbc")] and not [*(tmp_path / "stranger").rglob("*.nbc")]


@pytest.fixture
def shelf(tmp_path):
    (folder := tmp_path.resolve() / "outer" / "inner").mkdir(parents=True)
    (folder / "file").touch()
    assert folders.open_to_others(folder) is None
    return folder


@pytest.mark.parametrize("weak", ["..", ".", "file"])
def test_each_part_counts(shelf, weak):
    path = (shelf / weak).resolve()
    path.chmod(0o777)
    assert folders.open_to_others(shelf, for_everyone=True) == path


def test_a_sticky_folder_protects_only_what_is_already_in_it(shelf):
    shelf.parent.chmod(0o1777)
    assert folders.open_to_others(shelf) is None
    assert (
        folders.open_to_others(shelf.parent) == folders.open_to_others(shelf.with_name("new")) == shelf.parent
    )


@as_root
def test_another_owner_or_a_shared_group_is_not_trusted(shelf):
    shelf.chmod(0o775)
    assert folders.open_to_others(shelf) is None  # root's own group
    os.chown(shelf, 0, NOBODY)
    assert folders.open_to_others(shelf) == shelf
    shelf.chmod(0o755)
    os.chown(shelf, NOBODY, 0)
    assert folders.open_to_others(shelf) == shelf


def test_the_refuge_is_found_again_and_is_never_an_open_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    (taken := tmp_path / f"fivetribes-{os.getuid()}-").mkdir()
    taken.chmod(0o777)
    first, second = (folders.refuge.__wrapped__() for _ in range(2))
    assert first == second != taken
