"""A tidy diagram of any tree: give `TreeDiagram.show_tree` an `Outline`."""

from fivetribes_desktop.views.diagram.outline import NodeContent, Outline
from fivetribes_desktop.views.diagram.widget import TreeDiagram

__all__ = ["NodeContent", "Outline", "TreeDiagram"]
