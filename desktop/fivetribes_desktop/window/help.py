"""An algorithm's help, in a window that stays open beside the main one."""

from collections.abc import Mapping
from functools import partial
from html import escape

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QDialog, QPushButton, QTextBrowser, QWidget

from fivetribes.contract.help import Setting, page_of, settings_of
from fivetribes.contract.plugin import Plugin
from fivetribes.lazy import load
from fivetribes.translation import marked, tr
from fivetribes_desktop import theme
from fivetribes_desktop.forms.editors import Choice
from fivetribes_desktop.log import explain
from fivetribes_desktop.window.parts import GAP, stack
from fivetribes_desktop.workers.background import Background

_STYLE = """
h1 {{ font-size: x-large; margin-bottom: 0; }}
h2 {{ font-size: large; margin-top: 16px; margin-bottom: 0; }}
h3 {{ font-size: medium; margin-top: 14px; margin-bottom: 0; color: {muted}; }}
p, pre, ul, ol {{ margin-top: 6px; margin-bottom: 6px; }}
pre {{ white-space: pre-wrap; }}
td, th {{ padding: 2px 8px; }}
.muted {{ color: {muted}; }}
.problem {{ color: {danger}; }}
"""


class HelpWindow(QDialog):
    def __init__(self, parent: QWidget, plugins: Mapping[str, Plugin]) -> None:
        super().__init__(parent)
        self._plugins, self._html = plugins, ""
        self.page = QTextBrowser(openLinks=False)
        self.page.setAccessibleName(tr("Help page"))
        self.page.document().setDocumentMargin(16)
        self.choice = Choice({id: plugin.title for id, plugin in plugins.items()})
        self.choice.setAccessibleName(tr("Algorithm"))
        close = QPushButton(tr("Close"), autoDefault=False)
        foot = stack(None, self.choice, close, horizontal=True)
        foot.setStretch(0, 1)
        column = stack(self, self.page)
        column.addLayout(foot)
        column.setContentsMargins(GAP, GAP, GAP, GAP)
        self.resize(560, min(680, parent.height() - 40))
        self._writer = Background(self)
        self._writer.done.connect(self._show)
        self.choice.changed.connect(self._write)
        close.clicked.connect(self.close)

    @property
    def busy(self) -> bool:
        return self._writer.busy

    def open_on(self, plugin: Plugin | None) -> None:
        self.show()
        self.follow(plugin)
        self._write()
        self.raise_()
        self.activateWindow()

    def follow(self, plugin: Plugin | None) -> None:
        if self.isVisible() and plugin is not None and plugin.id in self._plugins:
            self.choice.set_value(plugin.id)

    def _write(self) -> None:
        if (plugin := self._plugins.get(self.choice.value())) is None:
            return self._show(_paragraph(tr("No algorithm is installed.")))
        self.setWindowTitle(tr("Help: {title}", title=plugin.title))
        self._show(_heading(plugin))
        self._writer.run(partial(_whole, plugin))  # its parameters need its code, which is slow to import

    def _show(self, html: str) -> None:
        self._html = html
        self.page.document().setDefaultStyleSheet(_STYLE.format_map(vars(theme.current())))
        self.page.setHtml(html)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._html:
            self._show(self._html)


def _heading(plugin: Plugin) -> str:
    return f"<h1>{escape(plugin.title)}</h1>{_paragraph(plugin.summary, 'muted')}"


def _whole(plugin: Plugin) -> str:
    parts = [_heading(plugin)]
    for part in (_page, _parameters):
        try:
            parts.append(part(plugin))
        except (Exception, SystemExit) as error:
            parts.append(_paragraph(explain(plugin.title, error), "problem"))
    return "".join(parts)


def _page(plugin: Plugin) -> str:
    """HTML, images and links stay as they were typed, so the page can make Qt load nothing."""
    markdown = load("markdown_it:MarkdownIt")("js-default").disable(
        ["image", "link", "autolink", "reference"]
    )
    return markdown.render(page_of(plugin))


def _parameters(plugin: Plugin) -> str:
    settings = settings_of(load("fivetribes.running.fit:algorithm_class")(plugin))
    everyday, advanced = (
        "".join(_setting(s) for s in settings if s.advanced == more) for more in (False, True)
    )
    nothing = "" if settings else _paragraph(tr("It has none."))
    more = advanced and f"<h3>{tr('Under More settings')}</h3>"
    return f"<h2>{tr('Settings')}</h2>{nothing}{everyday}{more}{advanced}"


def _setting(setting: Setting) -> str:
    facts = {
        marked("Default: {fact}."): setting.default,
        marked("Allowed: {fact}."): setting.allowed,
        marked("Used when {fact}."): setting.applies,
    }
    said = " ".join(tr(sentence, fact=fact) for sentence, fact in facts.items() if fact)
    description = setting.description and f"{escape(setting.description)}<br>"
    return (
        f'<p><b>{escape(setting.title)}</b>&nbsp; <code class="muted">{escape(setting.name)}</code><br>'
        f'{description}<span class="muted">{escape(said)}</span></p>'
    )


def _paragraph(text: str, style: str = "") -> str:
    return text and f'<p class="{style}">{escape(text)}</p>'
