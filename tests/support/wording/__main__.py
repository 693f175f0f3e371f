"""`python -m support.wording` adds an empty entry for each new string and drops those no longer used."""

from collections import defaultdict

from support.wording.catalogues import FOLDER, part_for, survey, translations, write

known, (users, unmarked) = translations(), survey()
parts = defaultdict(dict, {file.stem: {} for file in FOLDER.glob("*.json")})
for key, path in users.items():
    parts[part_for(path)][key] = known.get(key, "")
for name, entries in parts.items():
    file = FOLDER / f"{name}.json"
    write(file, entries) if entries else file.unlink()
    if empty := sum(not text for text in entries.values()):
        print(f"{file.name}: {empty} to translate")
for name, line, text in unmarked:
    print(f"{name}:{line}: not marked: {text!r}")
