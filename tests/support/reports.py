"""Reads a report's web page back."""

from html.parser import HTMLParser


class Page(HTMLParser):
    def __init__(self, content):
        super().__init__()
        self.source = content.decode("utf-8")
        self.text, self.tags, self.links, self.figures, self.tables = "", set(), [], [], []
        self._in_cell = False
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self.tags.add(tag)
        self.links += [given[name] for name in ("src", "href") if name in given]
        if tag == "img":
            self.figures.append(given["alt"])
        elif tag == "table":
            self.tables.append([])
        elif tag == "tr":
            self.tables[-1].append([])
        elif tag in ("td", "th"):
            self.tables[-1][-1].append("")
            self._in_cell = True

    def handle_endtag(self, tag):
        self._in_cell &= tag not in ("td", "th")

    def handle_data(self, data):
        self.text += data
        if self._in_cell:
            self.tables[-1][-1][-1] += data

    def with_column(self, title):
        """The tables that have it, each as a list of rows by their titles."""
        found = [table for table in self.tables if title in table[0]]
        return [[dict(zip(head, row, strict=True)) for row in rows] for head, *rows in found]
