"""Connecting, disconnecting and reversing."""

from functools import partial
from itertools import product

from pydantic import JsonValue

from figloom.core.facts import Element
from figloom.diagram.spec.edge import Edge
from figloom.ledger.pins import AttributePin, CountPin, EdgePin, GonePin, Pin
from figloom.ledger.subjects import edges_between
from figloom.offline.commands.diagram.state import document_of, new_id, nodes, setting
from figloom.offline.commands.diagram.styles import Values, values_of
from figloom.offline.commands.grammar import EditState, Effect, Form, set_fields
from figloom.offline.commands.names import ARROW, TO, Named
from figloom.offline.commands.refusal import NoCommand, Unreadable
from figloom.offline.commands.wording import A_BIT, points_of, text_of

_LOOK = ("color", "dashed", "style", "width")
_OPPOSITE = {"top": "bottom", "bottom": "top", "left": "right", "right": "left"}
_USUAL_WEIGHT = 0.8
"""In points, for an arrow that has not been drawn with its weight reported."""


def connect(
    state: EditState, sources: str, targets: str, style: str = "", text: str = ""
) -> Effect:
    values = (values_of(style) if style else {}) | ({"label": text_of(text)} if text else {})
    if not values.keys() <= Edge.model_fields.keys():
        raise Unreadable(f"An arrow cannot be {style}.")
    names = nodes(state)
    edit = Effect()
    for source, target in product(names.many(sources).ids, names.many(targets).ids):
        if source != target and names.are_nested(source, target):
            raise NoCommand("An arrow cannot join a group to one of its own parts.")
        present = [e for e in state.facts.edges if (e.source, e.target) == (source, target)]
        if present and values:
            name = state.facts.name(present[0].id)
            change = f'label #{present[0].id} "…"' if text else f"make #{present[0].id} {style}"
            raise NoCommand(f"There already is {name}.", f"To change that one: {change}")
        if present:
            edit += Effect(elements=(present[0].id,), pins=(EdgePin(source=source, target=target),))
        else:
            edit += new_arrow(state, source, target, values)
    return edit


def connect_chain(state: EditState, first: str, second: str, third: str) -> Effect:
    # With a list in the middle, the words are two clauses: "A to B and C to D".
    middle = f"#{nodes(state).one(second).id}"
    return connect(state, first, middle) + connect(state, middle, third)


def connect_selected(state: EditState) -> Effect:
    """In the order in which they were selected."""
    if len(state.names.selection) != 2 or state.names.earlier:
        raise NoCommand("Select two elements to connect.", "Or say: connect A to B")
    source, target = state.names.selection
    return connect(state, f"#{source}", f"#{target}")


def new_arrow(state: EditState, source: str, target: str, values: Values | None = None) -> Effect:
    """It takes on any look that all other arrows share."""
    edge_id = new_id(state, f"{source} to {target}")
    others = document_of(state).edges
    looks = {name: {getattr(edge, name) for edge in others} for name in _LOOK}
    shared = {name: seen.pop() for name, seen in looks.items() if len(seen) == 1 < len(others)}
    edge: JsonValue = {"id": edge_id, "from": source, "to": target, **shared, **(values or {})}
    pins: list[Pin] = (
        [EdgePin(source=source, target=target)]
        if source != target
        else [CountPin(of=edge_id, count=1)]
    )
    pins += [AttributePin(of=edge_id, name=k, value=v) for k, v in (values or {}).items()]
    return Effect(({"op": "add", "edges": [edge]},), (edge_id,), tuple(pins))


def disconnect(state: EditState, sources: str, targets: str) -> Effect:
    names = nodes(state)
    pairs = product(names.many(sources).ids, names.many(targets).ids)
    found = [e for pair in pairs for e in state.names.arrows(*pair, either_way=True)]
    return remove_arrows(state, found)


def remove_arrows(state: EditState, arrows: list[Element]) -> Effect:
    ids = tuple(dict.fromkeys(arrow.id for arrow in arrows))
    absences = [_absence(state, arrow, ids) for arrow in arrows]
    pins = (pin for index, pin in enumerate(absences) if pin not in absences[:index])
    return Effect(({"op": "remove", "id": list(ids)},), ids, tuple(pins), focus=())


def _absence(state: EditState, arrow: Element, gone: tuple[str, ...]) -> Pin:
    """Its ends stay unjoined, unless another arrow joins them too."""
    source, target = arrow.source or "", arrow.target or ""
    if (
        source
        and target
        and source != target
        and all(e.id in gone for e in edges_between(source, target, state.facts))
    ):
        return EdgePin(source=source, target=target, present=False)
    return GonePin(of=(arrow.id,))


def reverse(state: EditState, things: str) -> Effect:
    named = _arrows(state, things)
    ends = {(arrow.source, arrow.target) for arrow in named.elements}
    if any((target, source) in ends for source, target in ends):
        raise NoCommand("Arrows run both ways there.", "Say: reverse the arrow from A to B")
    if any(not (source and target) for source, target in ends):
        raise NoCommand("An arrow with a free end cannot be reversed.", "Edit the document.")
    edges = {edge.id: edge for edge in document_of(state).edges}
    edit = Effect()
    for arrow in named.elements:
        edge = edges[arrow.id]
        pins: list[Pin] = [EdgePin(source=arrow.target or "", target=arrow.source or "")]
        pins += [pin for pin in [_absence(state, arrow, named.ids)] if isinstance(pin, EdgePin)]
        edit += Effect((reversal(edge),), (edge.id,), tuple(pins))
    return edit


def reversal(edge: Edge) -> JsonValue:
    values: dict[str, JsonValue] = {
        "from": edge.end,
        "to": edge.start,
        "from_side": edge.to_side,
        "to_side": edge.from_side,
        "from_at": edge.to_at,
        "to_at": edge.from_at,
        "via": [stop.model_dump(mode="json") for stop in reversed(edge.via)],
    }
    return set_fields(edge.id, values)


def _arrows(state: EditState, things: str) -> Named:
    return state.names.among(lambda element: element.is_edge).many(things)


def set_weight(state: EditState, things: str, length: str) -> Effect:
    return _weighing(_arrows(state, things), round(points_of(length), 2))


def scale_weight(state: EditState, things: str, *, factor: float) -> Effect:
    named, weights = _arrows(state, things), {}
    for arrow in named.elements:
        drawn = arrow.attributes.get("width") or arrow.attributes.get("line_width")
        weights[arrow.id] = round(factor * float(drawn or _USUAL_WEIGHT), 2)
    if len(alike := set(weights.values())) == 1:
        return _weighing(named, alike.pop())
    return sum((_weighing(Named((e,)), weights[e.id]) for e in named.elements), Effect())


def _weighing(named: Named, points: float) -> Effect:
    if not 0.2 <= points <= 12:
        raise NoCommand(f"An arrow cannot be {points:g} pt thick.", "Use 0.2 to 12 pt.")
    return setting(named, width=points)


def route_around(state: EditState, things: str, *, side: str) -> Effect:
    named = _arrows(state, things)
    edit = setting(named, around=side)
    for arrow in named.elements:
        # What steered it round the other side would now make it hook back.
        steering: dict[str, JsonValue] = {"via": None}
        for end in ("from", "to"):
            if arrow.attributes.get(f"{end}_side") == _OPPOSITE.get(side, ""):
                steering[f"{end}_side"] = side
        edit += Effect((set_fields(arrow.id, steering),))
    drawn = (AttributePin(of=name, name="passes", value=side) for name in named.ids)
    return edit if side == "outside" else edit + Effect(pins=tuple(drawn))


_DRAW = "(?:add|draw|put|insert)"
_ENDS = "from {sources} (?:back )?(?:to|into) {targets}"
_SAYING = "(?:labell?ed|saying|with (?:the )?(?:label|text))"
FORMS = [
    Form("(?:connect|link|join) {sources} (?:back to|to|with) {targets}", connect),
    Form(
        f"(?:connect|link|{_DRAW}(?: an)?(?: {ARROW}:?)?) {{sources}} ?{TO} ?{{targets}}", connect
    ),
    Form(f"(?:connect|link) {{first}} (?:to|{TO}) {{second}} (?:to|{TO}) {{third}}", connect_chain),
    Form(f"connect {{sources}} to {{targets}} with an? {{style}} {ARROW}", connect),
    Form(f"connect {{sources}} to {{targets}} with an? {ARROW}", connect),
    Form(f"connect {{sources}} to {{targets}},? {_SAYING} {{text}}", connect),
    Form("feed {sources} (?:back )?(?:to|into) {targets}", connect),
    Form("{sources} should (?:point|go|feed|connect) (?:to|into) {targets}", connect),
    Form(f"(?:{_DRAW} )?(?:an? )?(?:skip |feedback )?{ARROW}s? {_ENDS}", connect),
    Form(f"(?:{_DRAW} )?(?:an? )?{{style}} (?:skip |feedback )?{ARROW}s? {_ENDS}", connect),
    Form(f"{_DRAW} (?:an? )?{ARROW} {_ENDS},? {_SAYING} {{text}}", connect),
    Form(f"{_DRAW} (?:an? )?{{style}} {ARROW} {_ENDS},? {_SAYING} {{text}}", connect),
    Form(f"{_DRAW} (?:an? )?{ARROW} between {{sources}} and {{targets}}", connect),
    Form("connect {sources} and {targets}", connect),
    Form("connect (?:these|them)(?: two)?", connect_selected),
    Form(
        "connect {sources} (?:and|to|with) {targets} both ways", partial(connect, style="two-way")
    ),
    Form("(?:disconnect|unlink|detach) {sources} (?:from|and) {targets}", disconnect),
    Form("(?:reverse|flip|invert) (?:the direction of )?{things}", reverse),
    Form("turn {things} a?round", reverse),
    Form(f"make {{things}} {A_BIT}(?:thick|thicker|heavier)", partial(scale_weight, factor=1.75)),
    Form(f"make {{things}} {A_BIT}(?:thin|thinner)", partial(scale_weight, factor=0.6)),
    Form("make {things} twice as thick", partial(scale_weight, factor=2)),
    Form("make {things} {length} (?:thick|wide)", set_weight),
    Form("set the (?:line )?(?:width|thickness) of {things} to {length}", set_weight),
    *(
        Form(f"(?:route|send|take) {{things}} a?round the {side}", partial(route_around, side=side))
        for side in ("top", "bottom", "left", "right", "outside")
    ),
    Form("{things} should (?:go|point|run) the other way(?: a?round)?", reverse),
]
