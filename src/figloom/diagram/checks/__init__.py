"""Faults that code can find in a drawn figure. Each names its elements and a remedy."""

from figloom.core.facts import Problem
from figloom.diagram.checks import arrows, collisions, composition, drawings, legibility, wishes
from figloom.diagram.checks.subject import Subject

_CHECKS = (
    legibility.small_type,
    legibility.unprintable_content,
    legibility.low_contrast,
    legibility.wordy_boxes,
    collisions.overlaps,
    collisions.overprints,
    drawings.spoilt_words,
    collisions.clipping,
    collisions.edges_through,
    collisions.crossings,
    collisions.crossed_zooms,
    collisions.zooms_over_panels,
    wishes.unmet_relations,
    wishes.height,
    arrows.disobedient,
    arrows.detours,
    composition.unconnected_boxes,
    composition.broken_rows,
    composition.dead_space,
    composition.hollow_panels,
    composition.uneven_gaps,
    drawings.bad_spacing,
    wishes.aspect,
)


def find_problems(subject: Subject) -> tuple[Problem, ...]:
    """Errors first."""
    found = dict.fromkeys(problem for check in _CHECKS for problem in check(subject))
    return tuple(sorted(found, key=lambda problem: problem.severity != "error"))
