"""CoNLL-style columns: a token on each line, and a blank line after each sentence."""

import re
from dataclasses import dataclass

from fivetribes.contract.algorithm import Steps
from fivetribes.data.readers.job import Job
from fivetribes.data.readers.sentences import BLOCK, Sentences
from fivetribes.data.readers.text import Text, unquoted
from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import counted

COMMENT = re.compile(r"# ?([\w.-]+ =( |$)|new(doc|par)\b)|```")
HEADER = re.compile(r"(word|token|form)s?( \w+)* (tag|label|u?pos|ner)s?", re.IGNORECASE)
DOCUMENT = "-DOCSTART-"
_UNIVERSAL = ("word", "lemma", "tag", "xpos", "features", "head", "relation", "graph", "remarks")


@dataclass(frozen=True)
class Columns:
    width: int  # without a token's number
    mark: str  # a comma or a semicolon parts only the tag from the word, which may hold one too
    numbered: bool = False

    @property
    def universal(self) -> bool:
        return self.numbered and self.width == len(_UNIVERSAL)

    @property
    def names(self) -> list[str]:
        if self.universal:
            return list(_UNIVERSAL)
        return ["word", *(f"column {at}" for at in range(2, self.width)), *["tag"] * (self.width > 1)]

    def cells(self, line: str) -> list[str] | None:
        """None if the line holds no token."""
        if not line.strip(" \t"):
            return None
        if self.mark == "\t" and "\t" in line:
            cells = [cell.strip(" ") for cell in line.rstrip("\t ").split("\t")]
            if '"' in line:  # a quoted word beside a bare tag is a token that has quotation marks
                cells = list(map(unquoted, cells)) if line.count('"') >= 2 * len(cells) else cells
        elif self.mark in ",;":
            cells = [unquoted(cell.strip(" ")) for cell in line.rsplit(self.mark, 1)]
        else:
            cells = [cell for cell in line.replace("\t", " ").split(" ") if cell]
        if self.numbered:  # 3-4 is two words written as one, and 3.1 a word that was left out
            if line[0] == "#" or "-" in cells[0] or "." in cells[0]:
                return None
            return cells[1:2] + ["" if cell == "_" else cell for cell in cells[2:]]
        if line[0] in "#`" and (COMMENT.match(line) or (cells[0] == "#" and len(cells) > self.width)):
            return None
        return None if cells[0] == DOCUMENT else cells


def read_conll(text: Text, columns: Columns, job: Job) -> Steps[Table]:
    job.settled["sequences"], width = "columns", columns.width
    job.head = [columns.cells(line) or [] for line in text.first.split("\n")[:-1]]
    sentences, number, opening = Sentences(columns.names, job), 0, True
    for block in text.blocks(BLOCK, quotes=False):
        rows: list[list[str]] = []
        for line in block.split("\n")[:-1]:
            number += 1
            if (cells := columns.cells(line)) is None:
                if not line.strip(" \t"):
                    sentences.end(len(rows))
                continue
            if len(cells) > width or (columns.numbered and len(cells) < width):
                raise InputError(
                    tr(
                        "Line {number:,} of {name} has {cells}, and the others have {width}. "
                        "Put one token on each line, with a tab before its tag.",
                        number=number,
                        name=job.name,
                        cells=counted(len(cells) + columns.numbered, "cell"),
                        width=width + columns.numbered,
                    )
                )
            if not (opening and HEADER.fullmatch(" ".join(cells))):
                rows.append(cells + [""] * (width - len(cells)))
            opening = False
        sentences.add(*zip(*rows, strict=True))
        yield job.progress
    return sentences.table()
