"""What agents are told about documents and patches. The field lists come from the models."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Literal, get_args, get_origin

from pydantic import BaseModel

from figloom.core.brief import Brief
from figloom.core.colors import HUES
from figloom.core.prompts import render_prompt
from figloom.diagram.fields import BaseNode
from figloom.diagram.leaves import LEAF_KINDS
from figloom.diagram.leaves.leaf import Leaf
from figloom.diagram.spec.document import Group
from figloom.diagram.spec.edge import Edge
from figloom.diagram.spec.patch import Operation, Remove, Replace, Set
from figloom.style.theme import THEME_NAMES, load_theme
from figloom.style.venues import find_venue, print_width

_HINTS = ("from_side", "to_side", "from_at", "to_at", "around", "via", "label_offset")
_AROUND_A_DRAWING = ("figure", "row", "column", "drawing", "part", "legend", "text", "image")
"""A figure of these kinds alone has no use for the rest of the format."""


def guide(brief: Brief, paints: bool) -> str:
    shared = {"kind", *BaseNode.model_fields}
    return render_prompt(
        "media/vector/prompts/guide.md",
        leaves=[
            (kind, _fields(leaf, shared), _about(leaf))
            for kind, leaf in LEAF_KINDS.items()
            if leaf.is_offered
        ],
        group_fields=_fields(Group, shared),
        edge_fields=_fields(Edge, {"start", "end", "style_class", "tail", "evidence", *_HINTS}),
        hues=HUES,
        themes={name: load_theme(name, Path()).about for name in THEME_NAMES},
        venue_rules=find_venue(brief.venue).rules,
        width=round(print_width(brief.venue, brief.width)),
        paints=paints,
    )


def digest(kinds: Collection[str], topic: str, paints: bool) -> str:
    """The leaves that the figure has or the topic names are explained, and the rest listed."""
    shared = {"kind", *BaseNode.model_fields}
    named = (kind for kind in LEAF_KINDS if re.search(rf"\b{kind}s?\b", topic))
    wanted = {*kinds, "box", "drawing", *named}
    leaves = {kind: leaf for kind, leaf in LEAF_KINDS.items() if kind != "spacer"}
    is_drawn = _is_drawn(kinds) and wanted <= {"box", *_AROUND_A_DRAWING}
    return render_prompt(
        f"media/vector/prompts/{'drawn_digest' if is_drawn else 'digest'}.md",
        leaves=[
            (k, _fields(leaf, shared), _about(leaf)) for k, leaf in leaves.items() if k in wanted
        ],
        others=[
            (kind, [name for name in leaf.model_fields if name not in shared], _purpose(leaf))
            for kind, leaf in leaves.items()
            if kind not in wanted and leaf.is_offered
        ],
        group_fields=_fields(Group, shared),
        hues=HUES,
        themes=THEME_NAMES,
        paints=paints,
    )


def _purpose(leaf: type[BaseModel]) -> str:
    return re.split(r"[.:]| such as| whose|, for| of `", _about(leaf))[0].lower()


def patch_guide(kinds: Collection[str] = (), *, pins: bool = True) -> str:
    is_drawn = _is_drawn(kinds)
    offered = (Set, Remove, Replace) if is_drawn else get_args(Operation)
    return render_prompt(
        "media/vector/prompts/patch_guide.md",
        operations=[_about(operation) for operation in offered],
        is_drawn=is_drawn,
        pins=pins,
    )


def _is_drawn(kinds: Collection[str]) -> bool:
    return "drawing" in kinds and {*kinds} <= {*_AROUND_A_DRAWING}


def _about(model: type[BaseModel]) -> str:
    return " ".join((model.__doc__ or "").split())


def _fields(model: type[BaseModel], skipped: Collection[str]) -> str:
    """A leaf's field is not listed again if its docstring explains it."""
    explained = _about(model) if issubclass(model, Leaf) else ""
    fields = ((name, _choices(field.annotation)) for name, field in model.model_fields.items())
    return ", ".join(
        name + choices
        for name, choices in fields
        if name not in skipped and (choices or f"`{name}`" not in explained)
    )


def _choices(annotation: object) -> str:
    for option in (annotation, *get_args(annotation)):
        if get_origin(option) is Literal and "large" not in get_args(option):
            return f" ({'|'.join(get_args(option))})"
    return ""
