"""A plot.py is the user's own code, and three statements that figloom keeps around it.

They import the style, list the overrides, and save the figure.
"""

import ast
import io
import json
import re
import tokenize
from dataclasses import replace
from typing import TypeGuard

from figloom.core.errors import DescriptionError
from figloom.core.facts import FIGURE_ID
from figloom.core.frozen import frozen
from figloom.plotting.first_layout import generated_lines
from figloom.plotting.overrides import Operation, Overrides, ReplaceText, Settings, checked
from figloom.plotting.runner.messages import STYLE_MODULE
from figloom.plotting.syntax import syntax_tree

_REMARK = "# Edits, by id. They are applied after the code below has run."
_SAVE = "save_plot(OVERRIDES)"


@frozen
class Script:
    body: str
    overrides: Overrides
    in_place: str = ""
    """The body with each line where it was written, so that errors give those lines' numbers."""

    @classmethod
    def parse(cls, text: str) -> "Script":
        text = re.sub(r"\r\n?", "\n", text).removeprefix("\ufeff")
        tree = parse_python(text)
        overrides = checked(literal(tree, "OVERRIDES") or {})
        lines = _own_lines(text, tree)
        body = "\n".join(line for line in lines if line is not None).strip("\n").rstrip()
        if not body:
            raise DescriptionError("The script is empty.")
        return cls(body, overrides, "\n".join(line or "" for line in lines).rstrip())

    @property
    def settings(self) -> Settings:
        return Settings.model_validate(self.overrides.get(FIGURE_ID, {}))

    def with_operation(self, operation: Operation) -> "Script":
        if isinstance(operation, ReplaceText):
            if (count := self.body.count(operation.old)) != 1:
                raise DescriptionError(
                    f"The text to replace occurs {count} times in the plot's code: {operation.old}",
                    "Quote it exactly, and enough of it to occur once. Use `set` for OVERRIDES.",
                )
            return Script(self.body.replace(operation.old, operation.new), self.overrides)
        ids = [operation.id] if isinstance(operation.id, str) else operation.id
        changed = {key: self.overrides.get(key, {}) | operation.values for key in ids}
        return replace(self, overrides=checked(self.overrides | changed))

    def condensed(self) -> str:
        return f"{self._overrides_block()}\n\n{self.body}\n"

    def text(self) -> str:
        """As it is stored. Lines that were added after the saving now come before it."""
        names = ["COLORS", "HERE", "WIDTH", "plt", "save_plot"]
        names += [name for name in ("FONTS", "Path") if _is_assumed(name, self.body)]
        lines, start = self.body.split("\n"), _first_free_line(self.body)
        head = [f"from {STYLE_MODULE} import {', '.join(names)}", "", _REMARK]
        rest = [*lines[start:], "", _SAVE, ""]
        return "\n".join([*lines[:start], *head, self._overrides_block(), "", *rest])

    def text_in_place(self, written: str) -> str:
        """The stored form if that moves no line, and otherwise one that is complete once drawn."""
        stored = self.text()
        if Script.parse(stored).in_place == self.in_place:
            return stored
        if Script.parse(written).overrides == self.overrides:
            return written
        return f"{self.in_place}\n\n{self._overrides_block()}\n"

    def _overrides_block(self) -> str:
        rows = [f"    {as_python(key)}: {as_python(v)},\n" for key, v in self.overrides.items()]
        return f"OVERRIDES = {{\n{''.join(rows)}}}" if rows else "OVERRIDES = {}"


def _own_lines(text: str, tree: ast.Module) -> list[str | None]:
    """None for each line that figloom wrote, and for the blank lines after those."""
    lines = text.split("\n")
    generated = generated_lines(lines, tree)
    generated |= {number for number, line in enumerate(lines, 1) if line == _REMARK}
    remarks: dict[int, str] = {}
    for node in filter(_is_kept_by_figloom, tree.body):
        numbers = range(node.lineno, (node.end_lineno or 0) + 1)
        others = (other for other in tree.body if other is not node)
        if any(other.lineno in numbers or other.end_lineno in numbers for other in others):
            raise DescriptionError(
                f"plot.py, line {node.lineno}: Give each statement its own line."
            )
        generated.update(numbers)
        source = io.StringIO("\n".join(lines[numbers.start - 1 : numbers.stop - 1]))
        for token in tokenize.generate_tokens(source.readline):
            if token.type == tokenize.COMMENT:
                remarks[node.lineno - 1 + token.start[0]] = token.string
    own: list[str | None] = []
    for number, line in enumerate(lines, 1):
        is_gap = not line.strip() and own[-1:] == [None]
        own.append(remarks.get(number) if number in generated or is_gap else line)
    return own


def _is_kept_by_figloom(node: ast.stmt) -> bool:
    if isinstance(node, ast.ImportFrom):
        return node.module == STYLE_MODULE
    return _sets(node, "OVERRIDES") or (isinstance(node, ast.Expr) and ast.unparse(node) == _SAVE)


def _first_free_line(body: str) -> int:
    """The index of the first line before which an import may stand."""
    end = int(body.startswith("#!"))
    for position, node in enumerate(parse_python(body).body):
        match node:
            case ast.ImportFrom("__future__"):
                end = node.end_lineno or end
            case ast.Expr(ast.Constant(str())) if not position:
                end = node.end_lineno or end
            case _:
                break
    lines = body.split("\n")
    return next((index for index in range(end, len(lines)) if lines[index].strip()), len(lines))


def _is_assumed(name: str, body: str) -> bool:
    return bool(re.search(rf"\b{name}\b", body)) and not re.search(
        rf"import .*\b{name}\b|^{name} =", body, re.M
    )


def as_python(value: object) -> str:
    """A literal as a person would write it, in which text stays text."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{as_python(k)}: {as_python(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(as_python, value)) + "]"
    if isinstance(value, str) and value.isprintable():
        return json.dumps(value, ensure_ascii=False)
    return repr(value).removesuffix(".0")


def parse_python(text: str) -> ast.Module:
    try:
        return syntax_tree(text)
    except SyntaxError as error:
        line = (error.text or "").strip()[:200]
        raise DescriptionError(f"plot.py, line {error.lineno}: {error.msg}: {line}") from error
    except (ValueError, RecursionError, MemoryError) as error:
        raise DescriptionError(f"plot.py is not Python that can be read: {error}") from error


def _sets(node: ast.stmt, name: str) -> TypeGuard[ast.Assign]:
    return isinstance(node, ast.Assign) and [ast.unparse(t) for t in node.targets] == [name]


def literal(tree: ast.Module, name: str) -> object:
    """The value that the script gives a name, read without running anything."""
    found = [node for node in tree.body if _sets(node, name)]
    if len(found) > 1:
        raise DescriptionError(f"plot.py, line {found[1].lineno}: {name} is set a second time.")
    try:
        return ast.literal_eval(found[0].value) if found else None
    except (ValueError, TypeError) as error:
        raise DescriptionError(
            f"{name} must be written out as plain data, without names or calls."
        ) from error
