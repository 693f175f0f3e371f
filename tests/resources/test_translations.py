import re

import pytest

from fivetribes.contract.discovery import discover_built_ins
from fivetribes.translation import placeholders
from fivetribes_resources import TRANSLATIONS
from support.wording.catalogues import FOLDER, NOT_SHOWN, read, survey, translations
from support.wording.finding import ROOT, text_of, wording_in

HELP = TRANSLATIONS.with_name("help")
HAN = re.compile("[一-鿿]")
REMEDY = "In the tests folder, run `python -m support.wording`"


@pytest.fixture(scope="module")
def surveyed():
    return survey()


def test_no_english_is_left_unmarked(surveyed):
    assert not surveyed[1], f"Wrap each in tr(), or list it in {NOT_SHOWN.name} if users never see it"


def test_every_marked_string_is_translated(surveyed):
    known = translations()
    assert not [key for key in surveyed[0] if not known.get(key)], REMEDY


def test_no_translation_is_unused_or_given_twice(surveyed):
    keys = [key for part in FOLDER.glob("*.json") for key in read(part)]
    assert sorted(keys) == sorted(surveyed[0]), REMEDY


def test_translations_keep_their_placeholders_and_shortcuts():
    for key, text in translations().items():
        assert "{" not in key + text or placeholders(text) == placeholders(key), key
        assert len(re.findall(r"&\w(?!\w*;)", text)) == len(re.findall(r"&\w(?!\w*;)", key)), key


def test_sentences_are_not_merely_copied():
    sentences = {key: text for key, text in translations().items() if re.search(r"( [a-z]+){4}", key)}
    assert not [key for key, text in sentences.items() if not HAN.search(text)]


def test_the_list_of_english_that_is_not_shown_is_current():
    for name, texts in read(NOT_SHOWN).items():
        assert set(texts) <= {"*", *map(text_of, wording_in(ROOT / name).unmarked)}, name


def test_the_search_finds_what_is_unmarked(tmp_path):
    (source := tmp_path / "page.py").write_text(
        '"""Not this."""\nlabel("Open")\nsay(f"Left out {rows} here")\nlabel(tr("Save"))\n'
        'Field(1, title="Depth")\ncounted(3, "leaf", "leaves")\nif kind == "Two words": pass\n'
    )
    wording = wording_in(source)
    assert [text_of(node) for node in wording.unmarked] == ["Open", "Left out {} here"]
    assert [key for key, _ in wording.marked] == ["Save", "Depth", "{count} leaf"]


@pytest.mark.parametrize("plugin_id", discover_built_ins().plugins)
def test_help_is_whole_in_both_languages(plugin_id):
    english, chinese = (
        (folder / f"{plugin_id}.md").read_text("utf-8") for folder in (HELP, HELP / "zh_Hans")
    )
    assert re.findall("^## (.+)", english, re.MULTILINE) == [
        "The idea",
        "The formula",
        "When it does well",
        "When it does badly",
        "Source",
    ]
    assert re.findall("^## (.+)", chinese, re.MULTILINE) == [
        "基本思想",
        "公式",
        "适用场合",
        "不适用场合",
        "原始文献",
    ]
    years = [re.findall(r"\b\d{4}\b", page.rpartition("## ")[2]) for page in (english, chinese)]
    assert years[0] and years[0] == years[1]
