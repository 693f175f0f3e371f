"""What `fivetribes list ID` prints."""

from fivetribes.cli import listings, output
from fivetribes.contract.help import page_of
from fivetribes.contract.plugin import Plugin
from fivetribes.errors import InputError
from fivetribes.running.fit import algorithm_class


def show_help(plugin: Plugin) -> None:
    listings.parameters(plugin, algorithm_class(plugin))
    try:
        page = page_of(plugin).strip()
    except InputError as error:
        return output.notes([str(error)])
    if page:
        output.show("", page)
