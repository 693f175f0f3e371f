"""The limits of control groups, from folders laid out as Linux does."""

import math

import pytest

from fivetribes.contract import containers, memory


@pytest.fixture
def room(tmp_path, monkeypatch):
    monkeypatch.setattr(containers, "MEMBERSHIPS", tmp_path / "cgroup")
    monkeypatch.setattr(containers, "GROUPS", tmp_path)

    def given(memberships, *groups):
        (tmp_path / "cgroup").write_text(memberships)
        for folder, files in groups:
            (tmp_path / folder).mkdir(parents=True, exist_ok=True)
            for name, content in files.items():
                (tmp_path / folder / f"memory.{name}").write_text(f"{content}\n")
        return containers.room_in_container()

    return given


def second(folder, limit, used, stat="anon 1"):
    return folder, {"max": limit, "current": used, "stat": stat}


def first(folder, limit, used, stat="rss 1"):
    return f"memory/{folder}", {"limit_in_bytes": limit, "usage_in_bytes": used, "stat": stat}


def test_cached_files_count_as_room(room):
    assert room("0::/\n", second("", 1000, 900, "anon 600\nactive_file 100\ninactive_file 200")) == 400


def test_the_tightest_of_the_groups_around_counts(room):
    groups = second("a/b/c", "max", 100), second("a/b", 5000, 100), second("a", 1000, 700), second("z", 1, 0)
    assert room("0::/a/b/c\n", *groups) == 300


def test_version_one_in_a_container_that_sees_its_own_group_as_the_outermost(room):
    group = first("", 1000, 900, "inactive_file 5\ntotal_inactive_file 50")
    assert room("5:cpu,cpuacct:/docker/1\n4:memory:/docker/1\n0::/\n", group) == 150


def test_a_group_over_its_limit_has_none(room):
    assert room("0::/\n", second("", 1000, 1100)) == 0


def test_without_a_limit_there_is_no_end(room):
    assert containers.room_in_container() == math.inf  # as on other systems
    assert room("0::/\n") == math.inf
    assert room("0::/\n", second("", "max", 5)) == math.inf
    assert room("4:memory:/\n", first("", 9223372036854771712, 5)) == math.inf


def test_it_bounds_the_free_memory(room):
    room("0::/\n", second("", 3000, 2000))
    assert memory.free_memory() == 800
