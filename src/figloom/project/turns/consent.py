"""Asking to run a model's code before the first call is paid for, and not after the last."""

from figloom.core.brief import MediumName
from figloom.core.drawing import Drawing
from figloom.media.capabilities import CAPABILITIES
from figloom.project.access import Access
from figloom.project.workspace import Workspace


def require_consent(medium: MediumName, access: Access, description: str | None = None) -> None:
    """A script that figloom wrote needs none, since a model may change only its overrides."""
    if access.offline or access.trust_code or not CAPABILITIES[medium].plots_data:
        return
    from figloom.plotting import process, trust
    from figloom.plotting.script import Script

    if not process.sandbox_available():
        trust.require_trust(None if description is None else Script.parse(description).body)


def require_consent_to_panels(workspace: Workspace, drawing: Drawing) -> None:
    if any(each.attributes.get("medium") == "plot" for each in drawing.facts.elements):
        from figloom.media.vector.panels import descriptions

        for medium, text in descriptions(drawing.description, workspace.medium().folder).values():
            require_consent(medium, workspace.access, text)
