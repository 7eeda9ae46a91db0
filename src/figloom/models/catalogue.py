"""From the names that a user gave to the models that will be called."""

import math
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from figloom.core.errors import InputError
from figloom.core.values import Value
from figloom.models.settings import OFFLINE, ModelName, ModelSettings, Provider, Traits


class Service(Value):
    """What a provider does, whichever of its models is called."""

    paints: bool = True
    enforces_schemas: bool = True
    """If not, a schema is also given in words, which is all that some of its servers take."""
    streams: bool = False
    cuts_prompts: bool = False
    """Whether it drops what does not fit its context, and answers all the same."""
    free_model: str | None = None
    # Patterns of the permanent failures to which it gives the status of a passing rate limit.
    no_credit: str | None = None
    not_in_plan: str | None = None
    too_large: str | None = None


class Recommended(Value):
    text: str
    image: str | None = None


class Catalogue(Value):
    recommended: dict[Provider, Recommended]
    services: dict[Provider, Service]
    defaults: dict[Provider, Traits]
    models: dict[str, Traits]


@cache
def catalogue() -> Catalogue:
    text = files("figloom.models").joinpath("catalogue.toml").read_text(encoding="utf-8")
    return Catalogue.model_validate(tomllib.loads(text))


@dataclass(frozen=True)
class Choice:
    """A model, and where to reach it."""

    provider: Provider
    id: str
    base_url: str | None
    traits: Traits

    @property
    def service(self) -> Service:
        return catalogue().services[self.provider]

    def __str__(self) -> str:
        return f"{self.provider}:{self.id}"


@dataclass(frozen=True)
class Lineup:
    text: Choice
    fallback: Choice | None
    image: Choice | None

    @property
    def choices(self) -> list[Choice]:
        return [choice for choice in (self.text, self.fallback, self.image) if choice]


def lineup_of(settings: ModelSettings) -> Lineup:
    if settings.offline:
        raise InputError("This needs a model.", "Name one with --model, such as --model google.")
    if settings.is_agent:
        raise InputError(
            "Your agent can answer for draft, plot and refine, but this needs a provider's model.",
            "Name one with --model, such as --model google.",
        )
    text = _text_model(settings, settings.model)
    fallback = _text_model(settings, settings.fallback_model) if settings.fallback_model else None
    if settings.image_model == OFFLINE:
        return Lineup(text, fallback, None)
    named = settings.image_model
    provider, model_id = ModelName.parse(named) if named else (text.provider, "")
    if named and not catalogue().services[provider].paints:
        raise InputError(
            f"{provider} has no image models.",
            "Give --image-model as google, openai, openrouter or openai-compatible:ID.",
        )
    recommended = catalogue().recommended.get(provider)
    image = model_id or (recommended and recommended.image)
    return Lineup(text, fallback, _choose(settings, provider, image) if image else None)


def _text_model(settings: ModelSettings, name: str) -> Choice:
    provider, model_id = ModelName.parse(name)
    return _choose(settings, provider, model_id or catalogue().recommended[provider].text)


def _choose(settings: ModelSettings, provider: Provider, model_id: str) -> Choice:
    name = str(ModelName(provider, model_id))
    # A tag after the id, as in gpt-oss:20b, names a variant of the same model.
    family = name.rpartition(":")[0] if provider is Provider.OLLAMA else name
    traits = catalogue().defaults.get(provider, Traits())
    for known in (catalogue().models, settings.models):
        if entry := known.get(name) or known.get(family):
            stated = {field: getattr(entry, field) for field in entry.model_fields_set}
            traits = traits.model_copy(update=stated)
    return Choice(provider, model_id, settings.base_url_of(provider), traits)


def nearest_shape(ratio: str | None, allowed: Sequence[str]) -> str | None:
    """Of ratios such as "16:9" or sizes such as "1536x1024", the closest in shape to `ratio`."""
    if ratio is None or not allowed:
        return None
    wanted = _log_aspect(ratio)
    return min(allowed, key=lambda shape: abs(_log_aspect(shape) - wanted))


def _log_aspect(shape: str) -> float:
    width, _, height = shape.replace("x", ":").partition(":")
    try:
        return math.log(float(width)) - math.log(float(height or 1))
    except ValueError:
        raise InputError(f'"{shape}" is not an aspect ratio.', "Write one such as 16:9.") from None
