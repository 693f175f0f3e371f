import sys

import pytest

from fivetribes_desktop import screen


def test_missing_libraries_come_with_their_packages():
    missing = ["libxcb-cursor.so.0", "libEGL.so.1", "libxkbcommon-x11.so.0", "libdbus-1.so.3"]
    assert "apt install libxcb-cursor0 libegl1 libxkbcommon-x11-0 libdbus-1-3" in screen.explain_missing(
        missing, ""
    )


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lacks system libraries")
def test_a_library_that_does_not_load_is_named(monkeypatch):
    def refuse(name):
        raise OSError("libxcb-icccm.so.4: cannot open shared object file: No such file or directory")

    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setenv("DISPLAY", "unused")
    monkeypatch.setattr(screen.ctypes, "CDLL", refuse)
    assert "apt install libxcb-icccm4" in screen.obstacle()
