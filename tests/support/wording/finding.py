"""The strings in a source file that are marked for translation, and those that look as if they should be."""

import ast
import re
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).parents[3]
PACKAGES = ("core", "desktop", "plugins", "resources")

# The arguments, by position or name, that are marked or that the host translates where it shows them.
_WORDED = {
    "tr": (0,),
    "marked": (0,),
    "require": (1,),
    "unknown_name": (0,),
    "Field": ("title", "description", "if_none", "labels"),
    "Plugin": (1, "title", "summary", "family"),
    "ProblemSpec": (1, "title", "summary"),
    "EnvironmentSpec": (1, "title", "summary"),
    "ViewSpec": (0, "title"),
    "Progress": (4, "stage"),
    "Sample": (1, 2, 3),
}
_FOR_PROGRAMMERS = re.compile(
    r"(re|log|logging|struct|warnings)\..*|TypeVar|NewType|getattr|hasattr|setattr|.*\.(setStyleSheet|getLogger)"
    r"|(Runtime|Type|Key|Index|Attribute|NotImplemented|Assertion)Error|(np\.)?einsum|QKeySequence"
)
_PROSE = re.compile(r"[A-Za-z]{2}[,.:;?!]? | [A-Za-z]{2}|^[&(“]?[A-Z]&?[a-z][a-z&-]*[….:?)]?$")
_MARKUP = re.compile(r"</?[a-z][^<>]*>|&[a-z]+;")


@dataclass
class Wording:
    marked: list[tuple[str, int]] = field(default_factory=list)  # catalogue keys, with their lines
    unmarked: list[ast.expr] = field(default_factory=list)  # reads like English, but no `tr` will see it
    words: list[ast.expr] = field(default_factory=list)  # the rest: mostly keys and names


def source_files(*paths):
    """Without the conformance suite, which speaks to programmers, in English."""
    starts = [ROOT / path for path in paths or PACKAGES]
    files = (
        file for start in starts for file in ([start] if start.is_file() else sorted(start.rglob("*.py")))
    )
    return [file for file in files if file.parent.name != "conformance"]


def text_of(node):
    if isinstance(node, ast.Constant):
        return node.value
    return "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values)


def wording_in(path):
    module = ast.parse(path.read_text("utf-8"))
    finder = _Finder(module)
    finder.visit(module)
    finder.found.unmarked = [node for node in finder.found.unmarked if node not in finder.taken]
    return finder.found


def _is_text(node):
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


class _Finder(ast.NodeVisitor):
    def __init__(self, module):
        self.found, self.taken = Wording(), set()
        named = (line for line in module.body if isinstance(line, ast.Assign) and _is_text(line.value))
        self._constants = {ast.unparse(line.targets[0]): line.value for line in named}

    def visit_Constant(self, node):
        if _is_text(node):
            self._sort(node)

    def visit_JoinedStr(self, node):
        self._sort(node)
        for part in node.values:
            if isinstance(part, ast.FormattedValue):
                self.visit(part.value)

    def _sort(self, node):
        is_prose = _PROSE.search(_MARKUP.sub("", text_of(node)))
        (self.found.unmarked if is_prose else self.found.words).append(node)

    def visit_Call(self, node):
        called = ast.unparse(node.func)
        if _FOR_PROGRAMMERS.fullmatch(called):
            return
        self.visit(node.func)
        arguments = dict(enumerate(node.args)) | {each.arg or each: each.value for each in node.keywords}
        name = called.removeprefix("fivetribes.")
        if name == "tr_in":
            self._mark(arguments.pop(1), arguments.pop(0).value + "|{}")
        elif name == "counted" and 1 in arguments:
            self._mark(arguments.pop(1), "{{count}} {}")
            arguments.pop(2, arguments.pop("plural", None))
        elif name == "Progress":
            metrics = arguments.get(2, arguments.get("metrics"))
            for key in filter(_is_text, getattr(metrics, "keys", ())):
                self._mark(key)
        for place, argument in arguments.items():
            (self._mark if place in _WORDED.get(name, ()) else self.visit)(argument)

    def _mark(self, node, key="{}"):
        if _is_text(node):
            if re.search("[A-Za-z]", key.format(node.value)):
                self.found.marked.append((key.format(node.value), node.lineno))
        elif isinstance(node, ast.Name) and node.id in self._constants:
            self.taken.add(self._constants[node.id])
            self._mark(self._constants[node.id], key)
        elif isinstance(node, ast.IfExp):
            self.visit(node.test)
            self._mark(node.body, key)
            self._mark(node.orelse, key)
        elif isinstance(node, ast.Dict | ast.BoolOp):
            for value in node.values:
                self._mark(value, key)
        else:
            self.visit(node)

    def visit_Expr(self, node):
        if not _is_text(node.value):  # a docstring
            self.generic_visit(node)

    def visit_Compare(self, node):
        for side in (node.left, *node.comparators):
            if not isinstance(side, ast.Constant | ast.Tuple | ast.Set):
                self.visit(side)

    def visit_Subscript(self, node):
        self.visit(node.value)
        if isinstance(node.slice, ast.Call) and ast.unparse(node.slice.func) in ("marked", "tr", "tr_in"):
            self.visit(node.slice)
        self._annotation(node)

    def _annotation(self, node):
        """`Annotated` may hold the help of an option."""
        if isinstance(node, ast.Subscript) and ast.unparse(node.value) == "Annotated":
            for extra in node.slice.elts[1:]:
                self.visit(extra)

    def visit_AnnAssign(self, node):
        self._annotation(node.annotation)
        if node.value is not None:
            self.visit(node.value)

    def visit_FunctionDef(self, node):
        if node.name != "__repr__":
            for argument in (*node.args.args, *node.args.kwonlyargs):
                self._annotation(argument.annotation)
            defaults = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
            for part in (*node.decorator_list, *defaults, *node.body):
                self.visit(part)

    def visit_Assert(self, node):
        pass

    def visit_MatchValue(self, node):
        pass
