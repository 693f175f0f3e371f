"""A text file, or pasted text, as blocks of whole lines."""

import io
import re
from collections.abc import Generator
from pathlib import Path
from typing import TextIO

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.data.readers.job import Job
from fivetribes.data.readers.options import ENCODINGS, Ambiguous, Pasted
from fivetribes.errors import InputError
from fivetribes.translation import tr

MOST_BYTES = 8_000_000_000
_SAMPLE_BYTES = 1_000_000
_FIRST_BLOCK = 64_000  # characters
_FIRST_LINES = 16
_MOST_QUOTED_LINES = 2000
# Other names that the detector gives, and what to read them as.
_FORMS = {
    "ascii": "utf-8",
    "utf-8-sig": "utf-8",
    "utf-16-le": "utf-16-le",
    "utf-16-be": "utf-16-be",
    "big5hkscs": "big5",
}
_CONTROLS = re.compile("[\0-\x08\x0e-\x19]")
# Text in which every character outside ASCII is a common Chinese one.
_COMMON_CHINESE = {
    "gb18030": re.compile(rb"(?:[\0-\x7f]|[\xb0-\xd7][\xa1-\xfe])*+"),
    "big5": re.compile(rb"(?:[\0-\x7f]|[\xa4-\xc6][\x40-\x7e\xa1-\xfe])*+"),
}
_SYMBOL_IN_CYRILLIC = re.compile(rb"[\xa4-\xbf]")


def unquoted(cell: str) -> str:
    """A cell that is quoted from end to end, without those marks. Any other stays as it is."""
    return cell[1:-1].replace('""', '"') if len(cell) > 2 and cell[0] == cell[-1] == '"' else cell


class Text:
    def __init__(self, source: Path | Pasted, job: Job) -> None:
        self.source, self.job = source, job
        self.size = len(source.text) if isinstance(source, Pasted) else source.stat().st_size
        self.suffix = "" if isinstance(source, Pasted) else source.suffix.lower()
        if self.size > MOST_BYTES:
            raise InputError(
                tr(
                    "{name} is {size:.1f} GB, and the limit is {most_bytes:.0f} GB.",
                    name=job.name,
                    size=self.size / 1e9,
                    most_bytes=MOST_BYTES / 1e9,
                )
            )
        if isinstance(source, Path):
            self.encoding = job.settled["encoding"] = job.options.encoding or _encoding(source, job)
        self.first = next(self.blocks(0), "")
        if not self.first.strip():
            raise InputError(tr("{name} is empty.", name=job.name))

    def blocks(self, size: int, quotes: bool = True) -> Generator[str, None, None]:
        """A small first block, then blocks of about `size` characters. Every line ends in a line feed."""
        done = 0
        with self._open() as stream:
            try:
                while block := _block(stream, size if done else _FIRST_BLOCK, not done, quotes):
                    block = block if done else self._opening(block)
                    done += len(block) or 1
                    self.job.progress = Progress(min(done, self.size), self.size, stage="Reading")
                    # Fixed-width exports pad with NULs, and DOS programs end a file with Ctrl-Z.
                    if "\0" in block or "\x1a" in block:
                        block = block.replace("\0", "").replace("\x1a", "")
                    yield block if block.endswith("\n") else block + "\n"
                    if self.job.glance:
                        return
            except UnicodeError:
                raise self._wrong_encoding() from None

    def whole(self, most: int, what: str, remedy: str) -> Steps[str]:
        """For formats that are parsed in one piece, up to `most` bytes. A glance gets the first block."""
        if self.size > most:
            raise InputError(
                tr(
                    "{name} is {size:,.0f} MB, and the limit for {what} is {most:.0f} MB. {remedy}",
                    name=self.job.name,
                    size=self.size / 1e6,
                    what=what,
                    most=most / 1e6,
                    remedy=remedy,
                )
            )
        blocks = []
        for block in self.blocks(_SAMPLE_BYTES, quotes=False):
            blocks.append(block)
            yield self.job.progress
        if self.job.glance:
            self.job.head = [[line] for line in blocks[0].splitlines()]
        return "".join(blocks)

    def _opening(self, block: str) -> str:
        if len(_CONTROLS.findall(block[:2000])) > len(block[:2000]) / 4:
            raise InputError(
                tr(
                    "{name} holds binary data from line 1 on. Save it as CSV, as a workbook or as ARFF.",
                    name=self.job.name,
                )
            )
        return block.lstrip("\ufeff")

    def _open(self, errors: str = "strict") -> TextIO:
        if isinstance(self.source, Pasted):
            return io.StringIO(self.source.text, newline=None)
        return self.source.open(encoding=self.encoding, errors=errors)

    def _wrong_encoding(self) -> Ambiguous:
        try:
            with self._open(errors="replace") as stream:
                line = next((number for number, text in enumerate(stream, 1) if "\ufffd" in text), 1)
        except UnicodeError:  # UTF-16 without its opening mark
            line = 1
        question = tr(
            "Line {line:,} of {name} is not {get} text.",
            line=line,
            name=self.job.name,
            get=ENCODINGS.get(self.encoding, self.encoding),
        )
        return Ambiguous(question, "encoding", {k: v for k, v in ENCODINGS.items() if k != self.encoding})


def _block(stream: TextIO, size: int, is_first: bool, quotes: bool) -> str:
    parts = [stream.read(size), stream.readline()]
    if is_first:  # enough rows to find the header, however long they are
        parts += [stream.readline() for _ in range(_FIRST_LINES - parts[0].count("\n"))]
    inside_quotes = quotes and sum(part.count('"') for part in parts if '"' in part) % 2
    while inside_quotes and len(parts) < _MOST_QUOTED_LINES and (line := stream.readline()):
        parts.append(line)
        inside_quotes = not line.count('"') % 2
    return "".join(parts)


def _encoding(path: Path, job: Job) -> str:
    import chardet

    with path.open("rb") as file:
        sample = file.read(_SAMPLE_BYTES)
    if len(sample) == _SAMPLE_BYTES:
        sample = sample[: max(sample.rfind(b"\n"), sample.rfind(b"\r"))]  # whole characters
    known = [*ENCODINGS, *_FORMS]
    if job.like is not None and (trained := job.like.encoding) and not trained.startswith("utf"):
        # A few new rows say too little to choose among the older encodings.
        known = [trained, *(name for name in known if _FORMS.get(name, name).startswith("utf"))]
    # charset-normalizer is better on short Western files, but can take valid UTF-8 for Shift JIS.
    found = chardet.detect(
        sample,
        max_bytes=_SAMPLE_BYTES,
        include_encodings=known,
        compat_names=False,
        no_match_encoding=None,
    )["encoding"]
    if found is None:
        question = tr(
            "{name} is not a workbook, nor text in a known encoding: it may be binary data from line 1.",
            name=job.name,
        )
        raise Ambiguous(question, "encoding", ENCODINGS)
    encoding = _FORMS.get(found, found)
    # Two or three Chinese words, such as 男 and 女, are often taken for Cyrillic letters among symbols.
    if encoding == "cp1251" and _SYMBOL_IN_CYRILLIC.search(sample):
        chinese = (name for name, text in _COMMON_CHINESE.items() if name in known and text.fullmatch(sample))
        encoding = next(chinese, encoding)
    if not encoding.startswith("utf"):
        name = ENCODINGS.get(encoding, encoding)
        job.notes.append(
            tr("Read the text as {name}. If it looks garbled, choose another encoding.", name=name)
        )
    return encoding
