"""A report as one web page, which holds its own pictures and asks for nothing else."""

from base64 import b64encode

from jinja2 import Environment, PackageLoader, StrictUndefined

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
    page = templates.get_template("page.html").render(report=report, colours=theme.LIGHT)
    return page.encode("utf-8", "replace")
