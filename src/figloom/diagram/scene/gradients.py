"""The colours along a gradient."""

from collections.abc import Sequence
from itertools import pairwise

from figloom.core.colors import mix
from figloom.diagram.scene.shapes import Stop


def stop_at(stops: Sequence[Stop], share: float) -> Stop:
    """Beyond either end, the colour stays."""
    for before, after in pairwise(stops):
        if before.share < share <= after.share:
            part = (share - before.share) / (after.share - before.share)
            opacity = before.opacity + part * (after.opacity - before.opacity)
            return Stop(share, mix(before.color, after.color, part), opacity)
    return stops[0 if share <= stops[0].share else -1]._replace(share=share)
