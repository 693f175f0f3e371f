import os
import subprocess
import sys

KERNEL = "from fivetribes.contract.kernels import kernel\n"


def test_the_cache_follows_helpers_in_other_files_and_survives_damage(tmp_path):
    package = tmp_path / "stranger"
    package.mkdir()
    (package / "outer.py").write_text(
        KERNEL + "from stranger.inner import base\n@kernel\ndef top(): return base() + 1"
    )

    def answer():
        code = "from stranger.outer import top; print(top(), len(top.stats.cache_hits))"
        environment = os.environ | {"FIVETRIBES_CACHE": str(tmp_path / "cache")}
        return subprocess.check_output(
            [sys.executable, "-B", "-c", code], cwd=tmp_path, env=environment
        ).split()

    (package / "inner.py").write_text(KERNEL + "@kernel\ndef base(): return 1")
    assert answer() == [b"2", b"0"]
    assert answer() == [b"2", b"1"]
    (package / "inner.py").write_text(KERNEL + "@kernel\ndef base(): return 5")
    assert answer() == [b"6", b"0"]
    for index in (tmp_path / "cache").rglob("*.nbi"):
        index.write_bytes(index.read_bytes()[:40])
    assert answer() == [b"6", b"0"]
