"""The whole figure: its width, type size, theme and direction."""

from functools import partial

from pydantic import JsonValue

from figloom.core.facts import FIGURE_ID
from figloom.diagram.spec.document import Document, Group, Node, split_reference, walk
from figloom.diagram.spec.table import lines_of
from figloom.ledger.pins import AttributePin
from figloom.offline.commands.diagram.places import Axis, group_named
from figloom.offline.commands.diagram.state import document_of
from figloom.offline.commands.grammar import EditState, Effect, Form, set_fields
from figloom.offline.commands.refusal import NoCommand, Unreadable
from figloom.offline.commands.sizes import (
    figure_setting,
    require_figure,
    size_forms,
    smallest_type,
    type_size_of,
)
from figloom.offline.commands.wording import unquote
from figloom.style.theme import THEME_NAMES

_TURNED = {"right": "down", "down": "right", "left": "up", "up": "left"}


def _set_height(state: EditState, points: float) -> Effect:
    """The document's height is only a ceiling, so it takes an aspect to make a figure taller."""
    box = state.facts.by_id[FIGURE_ID].box
    assert box
    is_taller = points > box.height
    values: dict[str, JsonValue] = {
        "height": points,
        "aspect": round(box.width / points, 2) if is_taller else None,
    }
    pin = AttributePin(of=FIGURE_ID, name="height", value=points, relation="at_most")
    # At least half of the way, since a layout grows in steps.
    floor = {"value": round((box.height + points) / 2, 1), "relation": "at_least"}
    pins = (pin, pin.model_copy(update=floor)) if is_taller else (pin,)
    return Effect((set_fields(FIGURE_ID, values),), (FIGURE_ID,), pins)


def _set_text_size(state: EditState, size: str) -> Effect:
    """Only a floor can be set, so a size below the present one would change nothing."""
    edit = smallest_type(state, size)
    if type_size_of(size) < _drawn_size(state):
        raise NoCommand(
            "Type can be made larger directly, but not smaller.",
            f"To allow smaller type, say: set the smallest type size to {size}",
        )
    return edit


def _step_text_size(step: int, state: EditState) -> Effect:
    return _set_text_size(state, str(_drawn_size(state) + step))


def _drawn_size(state: EditState) -> float:
    boxes = (e.attributes for e in state.facts.elements if e.kind == "box")
    sizes = (each.get("type_size") for each in boxes if not each.get("own_type_size"))
    least = document_of(state).min_type_size
    return max([least, *(size for size in sizes if isinstance(size, int | float))])


def set_theme(state: EditState, theme: str, what: str = "figure") -> Effect:
    require_figure(state, what)
    name = (unquote(theme) or theme).lower()
    if name not in THEME_NAMES:
        raise NoCommand(f"There is no theme “{name}”.", f"Use one of {', '.join(THEME_NAMES)}.")
    return figure_setting("theme", name)


def set_direction(state: EditState, what: str = "figure", *, axis: Axis) -> Effect:
    document = document_of(state)
    try:
        require_figure(state, what)
        group = _main_line(document.root)
    except Unreadable:
        group = document.nodes[group_named(state, what)]
    if not isinstance(group, Group) or len(group.children) < 2:
        raise NoCommand("That is not a line of elements, so it has no direction to change.")
    lines = [group]
    if _runs(group, axis):
        # Bands that are already stacked are not yet "vertical" if the flow in them runs across.
        lines = [c for c in group.children if isinstance(c, Group) and not _runs(c, axis)]
        if not (lines and _arrows_run_across(state, group, axis)):
            pin = AttributePin(of=group.id, name="direction", value=_direction(group))
            return Effect(elements=(group.id,), pins=(pin,))
    pins = tuple(
        AttributePin(of=line.id, name="direction", value=_TURNED[_direction(line)])
        for line in lines
        if line.kind != "grid" or _turns(line, group)
    )
    if not pins:
        raise NoCommand("A grid has no direction to change.")
    return Effect(_transposed(document, group), (group.id,), pins)


def _turns(grid: Group, outer: Group) -> bool:
    """Within another group, only one with an empty place: a full one is a table."""
    rows, columns = lines_of(grid)
    is_line = grid is outer or any(cell.kind == "spacer" for cell in grid.children)
    return is_line and bool(rows) and len(rows[-1]) == len(columns)


def _direction(group: Group) -> str:
    return {"row": "right", "column": "down"}.get(group.kind, group.direction)


def _runs(group: Group, axis: Axis) -> bool:
    return (_direction(group) in ("right", "left")) == (axis == "x")


def _arrows_run_across(state: EditState, group: Group, axis: Axis) -> bool:
    inner = (e for e in state.facts.edges if state.names.is_within(e.source, group.id))
    across = [(e.box.width > e.box.height) == (axis == "y") for e in inner if e.box]
    return sum(across) > len(across) / 2


def _main_line(node: Node) -> Node:
    """The group that holds the figure's content, past a title or a legend."""
    children = node.children if isinstance(node, Group) else ()
    content = [child for child in children if child.kind not in ("legend", "text", "spacer")]
    return _main_line(content[0]) if len(content) == 1 else node


def _transposed(document: Document, group: Group) -> tuple[JsonValue, ...]:
    """Rows become columns at every depth, so that what ran across still does."""
    inside = {node.id: node for node in walk(group)}
    changes: dict[str, dict[str, JsonValue]] = {}
    moves: list[JsonValue] = []
    for node in inside.values():
        way = str(getattr(node, "shape", "")).partition("trapezoid-")[2]
        if node.kind in ("row", "column"):
            changes[node.id] = {"kind": "row" if node.kind == "column" else "column"}
        elif isinstance(node, Group) and node.kind != "grid":
            changes[node.id] = {"direction": _TURNED[node.direction]}
        elif isinstance(node, Group) and _turns(node, group):
            rows, columns = lines_of(node)
            changes[node.id] = {"direction": _TURNED[node.direction], "columns": len(rows)}
            moves += [{"op": "move", "id": c.id, "into": node.id} for line in columns for c in line]
        elif way:
            changes[node.id] = {"shape": f"trapezoid-{_TURNED[way]}"}
    for edge in document.edges:
        ends = {split_reference(end)[0] for end in (edge.source, edge.target)}
        if (edge.from_side or edge.to_side) and ends & inside.keys():
            changes[edge.id] = {"from_side": None, "to_side": None}
    for rule in document.rules:
        if (
            rule.same in ("x", "y")
            and {split_reference(end)[0] for end in rule.of} <= inside.keys()
        ):
            changes[rule.id] = {"same": "x" if rule.same == "y" else "y"}
    return (*(set_fields(name, values) for name, values in changes.items()), *moves)


def keep_layout(state: EditState) -> Effect:
    """A direct edit rearranges only what it is told to."""
    return Effect(focus=state.names.earlier)


_WAYS: dict[Axis, str] = {
    "x": "(?:horizontal(?:ly)?|(?:from )?left[ -]to[ -]right)",
    "y": "(?:vertical(?:ly)?|(?:from )?top[ -](?:to[ -]bottom|down))",
}
FORMS = [
    *size_forms(_set_height, _set_text_size, _step_text_size),
    Form("(?:use|switch to|convert to) gr[ae]yscale", partial(set_theme, theme="mono")),
    Form("(?:use|apply|switch to|change to) (?:the |a )?{theme} theme", set_theme),
    Form("(?:(?:set|change|switch) (?:the )?theme to|use theme) {theme}", set_theme),
    Form(
        "make {what} (?:gr[ae]yscale|black and white|monochrome)", partial(set_theme, theme="mono")
    ),
    *(
        Form(pattern, partial(set_direction, axis=axis))
        for axis, way in _WAYS.items()
        for pattern in (
            f"(?:make|turn|arrange|stack|lay out|draw) {{what}} (?:(?:run|flow|go|read) )?{way}",
            f"lay {{what}} out {way}",
            f"go {way}|(?:use|switch to) an? {way} layout",
        )
    ),
    Form(
        "(?:keep|leave) (?:the layout|the rest|everything else)"
        "(?: the same| as (?:it )?is| alone)?",
        keep_layout,
    ),
]
