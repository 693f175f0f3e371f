"""A report as one web page, which holds its own pictures and asks for nothing else."""

from base64 import b64encode

from jinja2 import Environment, PackageLoader, StrictUndefined

from fivetribes.language import current
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.report.blocks import Report


def page_of(report: Report) -> bytes:
    templates = Environment(
        loader=PackageLoader("fivetribes_resources", "report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["base64"] = lambda content: b64encode(content).decode()
    templates.filters["kind"] = lambda block: type(block).__name__
    words = {"contents": tr("Contents"), "summary": tr("Summary"), "credit": tr("Made with Five Tribes")}
    page = templates.get_template("page.html").render(
        report=report, colours=theme.LIGHT, language=current().replace("_", "-"), words=words
    )
    return page.encode("utf-8", "replace")
