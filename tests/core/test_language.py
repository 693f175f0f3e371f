import re

import pytest

import fivetribes
from fivetribes import language, translation
from fivetribes.contract.sequential import Tagger
from fivetribes.translation import add_translations, read_translated, tr, tr_in
from fivetribes.words import counted, listed
from support.samples import SAMPLE


@pytest.fixture
def speak(monkeypatch, tmp_path):
    """Only for what is worded as it is called. Tests of whole commands and windows start a process."""

    def set_up(**variables):
        for name in (language.VARIABLE, "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
            monkeypatch.delenv(name, raising=False)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        language.current.cache_clear()
        return language.current()

    monkeypatch.setenv("FIVETRIBES_HOME", str(tmp_path))
    yield set_up
    language.current.cache_clear()
    translation._catalogue.cache_clear()


@pytest.mark.parametrize(
    ("tags", "wanted"),
    [
        ("zh zh_CN.UTF-8 zh-SG zh-Hans-HK ZH_cn.GB18030", "zh_Hans"),
        ("zh_TW zh-HK zh_MO.UTF-8 zh-Hant zh-Hant-CN", "zh_Hant"),
        ("en_GB de_DE.UTF-8 C ja_JP zhx", "en"),
    ],
)
def test_tags_find_their_language(tags, wanted):
    assert {language.nearest(tag) for tag in tags.split()} == {wanted}


@pytest.mark.skipif("sys.platform == 'win32'", reason="Windows keeps its language elsewhere")
def test_the_system_is_followed_until_the_user_chooses(speak):
    assert speak(LANG="zh_TW.UTF-8") == "zh_Hant"
    assert speak(LANG="no such locale") == "en"
    language.choose("zh_Hans")
    assert speak(LANG="en_GB.UTF-8") == "zh_Hans"
    assert speak(LANG="zh_CN.UTF-8", FIVETRIBES_LANGUAGE="en") == "en"
    language.choose("")
    assert speak(LANG="zh_TW.UTF-8") == "zh_Hant"


def test_users_text_is_neither_translated_nor_converted(speak):
    speak(FIVETRIBES_LANGUAGE="zh_Hant")
    assert tr("There is no file {path}.", path="Automatic 数据 {x}") == "沒有檔案 Automatic 数据 {x}。"


def test_a_stored_name_with_a_number_is_translated(speak):
    speak(FIVETRIBES_LANGUAGE="zh_Hans")
    assert (tr("Pre-training layer 12"), tr("Gizmo 3")) == ("预训练第 12 层", "Gizmo 3")


def test_a_rule_list_is_shown_in_chinese_and_summarised_in_english(speak):
    model = fivetribes.fit("ripper", SAMPLE["loans"]).model
    summary = model.summary()
    speak(FIVETRIBES_LANGUAGE="zh_Hans")
    assert model.summary() == summary
    assert model.text().startswith("如果")


def test_counts_and_lists_follow_the_language(speak):
    speak(FIVETRIBES_LANGUAGE="zh_Hans")
    assert (counted(1200, "state"), counted(2, "gizmo")) == ("1,200 个状态", "2 gizmos")
    assert listed("abc") == "“a”、“b”和“c”"


@pytest.mark.parametrize(
    ("simplified", "traditional"),
    [
        ("运行 150 行、4 列的序列", "執行 150 列、4 欄的序列"),
        ("朴素贝叶斯的概率", "單純貝氏的機率"),
        ("支持向量机的参数", "支持向量機的參數"),
        ("项目里的聚类", "專案裡的分群"),
    ],
)
def test_traditional_uses_its_own_terms(speak, simplified, traditional):
    speak(FIVETRIBES_LANGUAGE="zh_Hant")
    assert translation.in_script(simplified) == traditional


def test_a_plugin_brings_translations_but_replaces_none(speak):
    speak(FIVETRIBES_LANGUAGE="zh_Hans")
    add_translations({"Wobble by {n}": "抖动 {n}", "Automatic": "错", "dance|Step": "舞步"})
    assert (tr("Wobble by {n}", n=2), tr("Automatic"), tr_in("dance", "Step")) == ("抖动 2", "自动", "舞步")


@pytest.mark.parametrize("text", ["抖动", "抖动 {m}", "{n.__class__}", "{n", 3])
def test_a_translation_that_would_fail_later_is_refused_now(speak, text):
    with pytest.raises(ValueError):
        add_translations({"Wobble by {n}": text})


def test_a_page_with_no_chinese_is_shown_as_it_is(speak, tmp_path):
    (tmp_path / "zh_Hans").mkdir()
    for name, text in {"a.md": "A", "b.md": "B", "zh_Hans/a.md": "学习"}.items():
        (tmp_path / name).write_text(text, "utf-8")
    speak(FIVETRIBES_LANGUAGE="zh_Hant")
    assert [read_translated(tmp_path, page) for page in ("a.md", "b.md")] == ["學習", "B"]


def test_invented_names_are_translated_where_shown_but_not_in_a_summary(speak):
    def learn(algorithm):
        return fivetribes.fit(algorithm, SAMPLE["iris"], prepare={"discretise": "frequency"}).model

    english = {each: learn(each).summary() for each in ("logistic", "ripper", "id3")}
    speak(**{language.VARIABLE: "zh_Hans"})
    for algorithm, summary in english.items():
        model = learn(algorithm)
        assert model.summary() == summary
        assert re.search(r"\d 到 \d", model.text())
        assert not re.search(r"\d to \d|Intercept", model.text())


def test_names_that_an_algorithm_stores_in_english_are_shown_in_chinese(speak):
    speak(FIVETRIBES_LANGUAGE="zh_Hans")
    network = fivetribes.fit("bayes-net", SAMPLE["iris"]).model
    assert network.states[0][1] == "1.9 to 4.8" and network.shown_network.states[0][1] == "1.9 到 4.8"
    assert Tagger(answers=("state 1",), hidden=True).shown_answers == ("状态 1",)
    assert Tagger(answers=("state 1",)).shown_answers == ("state 1",)  # the user's own tag
