"""The forest's kernels hold copies of the tree engine's."""

from fivetribes.contract.discovery import installed
from fivetribes.contract.kernel_cache import folder_name
from fivetribes.running.compiling import kernel_package


def test_the_window_waits_for_them():
    assert kernel_package(installed().find("random-forest").algorithm).name == "forest"


def test_a_change_to_the_engine_has_them_compiled_again(tmp_path):
    engine, forest = tmp_path / "trees", tmp_path / "ensembles" / "forest"
    for folder in (engine, forest):
        folder.mkdir(parents=True)
    real = kernel_package(installed().find("random-forest").algorithm)
    (forest / "__init__.py").write_bytes((real / "__init__.py").read_bytes())
    names = []
    for source in ("ONE = 1", "ONE = 2", "ONE = 1"):
        (engine / "thresholds.py").write_text(source)
        folder_name.cache_clear()
        names.append(folder_name(forest))
    assert names[0] == names[2] != names[1]
