"""The Chinese catalogues, beside what the source asks of them."""

import json

from fivetribes_resources import TRANSLATIONS
from support.wording.finding import ROOT, source_files, text_of, wording_in

FOLDER = TRANSLATIONS / "zh_Hans"
# By source file, the English that users are never shown, such as the words that readers look for. "*" is all.
NOT_SHOWN = ROOT / "tests/fixtures/not-shown.json"


def read(path):
    return json.loads(path.read_bytes())


def write(path, entries):
    path.write_text(json.dumps(entries, ensure_ascii=False, indent=1) + "\n", "utf-8", newline="\n")


def translations():
    return {key: text for part in sorted(FOLDER.glob("*.json")) for key, text in read(part).items()}


def part_for(path):
    """The catalogue of a source file: its family's, or its folder's."""
    _, package, *folders, _ = path.relative_to(ROOT).parts
    folders = [folder for folder in folders if folder != "algorithms"]
    return folders[0] if folders else package.removeprefix("fivetribes").strip("_") or "contract"


def survey(*paths):
    """The file that first uses each key, and the file, line and text of each string left unmarked."""
    users, unmarked, excused = {}, [], read(NOT_SHOWN)
    for path in source_files(*paths):
        wording, name = wording_in(path), path.relative_to(ROOT).as_posix()
        for key, _ in wording.marked:
            users.setdefault(key, path)
        texts = [(name, node.lineno, text_of(node)) for node in wording.unmarked]
        unmarked += [each for each in texts if not {"*", each[2]} & set(excused.get(name, ()))]
    return users, unmarked
