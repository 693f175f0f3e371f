"""Listing, switching, installing and removing plugins. See docs/plugins.md."""

from fivetribes.translation import tr

TRUST = tr(
    "A plugin is a program. It can read, change and send anything that you can, and Five Tribes cannot "
    "confine it. Install only plugins whose authors you trust."
)
