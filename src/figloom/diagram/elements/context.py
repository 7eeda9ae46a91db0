"""What is settled for a whole document before any node is measured."""

from pathlib import Path

from figloom.core.colors import WHITE
from figloom.diagram.drawing.arrows import EdgeLook
from figloom.diagram.drawing.styling import ClassUser, Paint, Styling
from figloom.diagram.scene.shapes import Text
from figloom.diagram.spec.document import Document, FrameStyle, Group
from figloom.style.theme import load_theme


class Context(Styling):
    """Belongs to one compilation."""

    def __init__(
        self, document: Document, folder: Path, compact: bool = False, padding: float = 1.0
    ) -> None:
        theme = load_theme(document.theme, folder, document.venue)
        classes, macros = document.classes, document.macros
        super().__init__(theme, folder, classes, macros, document.min_type_size, compact, padding)
        self.document = document
        self.edge_looks: dict[object, EdgeLook] = {}
        self.edge_labels: dict[tuple[str, float], Text] = {}
        self.paints: dict[str, Paint] = {}
        for name, node in document.nodes.items():
            parent = document.parents.get(name)
            self.paints[name] = self.paint(node, self.paints[parent.id] if parent else None)
        self._grounds: dict[str, str] = {}
        self.badges.update(node.badge for node in document.nodes.values())
        for owner, look in document.looks():
            if look.style_class not in self.class_users:
                user = ClassUser(look, document.nodes.get(owner), self.paints.get(owner))
                self.class_users[look.style_class] = user

    def frame_style(self, group: Group) -> FrameStyle:
        parent = self.document.parents.get(group.id)
        is_lane = parent is not None and parent.kind == "lanes"
        is_seen = group.label or group.repeat or group.pile or is_lane
        is_seen = is_seen or self.paints[group.id].emphasis
        style = group.frame or ("panel" if is_seen else "none")
        if style == "none" and self.paints[group.id].dashed:
            return "dashed"
        return "outline" if style == "dashed" and group.dashed is False else style

    def frame_fill(self, group: Group) -> str | None:
        style, tones = self.frame_style(group), self.tones(self.paints[group.id])
        if style in ("none", "dashed"):
            return None
        if style == "block" or not (group.border or self.ground(group.id) == WHITE):
            return tones.fill
        # Tint on tint is muddy, so an inner panel is white.
        is_tinted = self.theme.panels != "outlined" and self.ground(group.id) == WHITE
        is_tinted = is_tinted or not group.border
        return tones.zone if is_tinted and style != "outline" else WHITE

    def ground(self, node_id: str) -> str:
        """The colour behind a node."""
        if node_id not in self._grounds:
            parent = self.document.parents.get(node_id)
            behind = (self.frame_fill(parent) or self.ground(parent.id)) if parent else WHITE
            self._grounds[node_id] = behind
        return self._grounds[node_id]
