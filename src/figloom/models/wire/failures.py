"""From pydantic-ai's exceptions to errors that name a cause and a remedy, and hold no key."""

import re

from pydantic_ai import exceptions as ai

from figloom.core.errors import ModelError, QuotaError
from figloom.models.answers import AccessError, PlanError, RejectedError, UnavailableError
from figloom.models.catalogue import Choice
from figloom.models.keys import KEY_VARIABLES, quoted
from figloom.models.settings import settings_path

TRIES_WHEN_RATE_LIMITED = 7
TRIES_WHEN_IN_TROUBLE = 5
TRIES_WHEN_UNREACHABLE = 3
_REJECTIONS = (400, 404, 415, 422, 500, 501)

# What the SDKs raise on a body that is JSON, but not of their API.
MISREAD = (AttributeError, LookupError, TypeError, ValueError, ai.UserError)


def said_in(error: ai.AgentRunError) -> str:
    """The server's own words, without the layers around them."""
    said: object = getattr(error, "body", None)
    while isinstance(said, dict) and (
        inner := said.get("error") or said.get("message") or said.get("detail")
    ):
        said = inner
    return quoted(str(said or error.message))


def status_of(error: ai.AgentRunError) -> int | None:
    return error.status_code if isinstance(error, ai.ModelHTTPError) else None


def explained(choice: Choice, error: ai.AgentRunError, held_pictures: bool = False) -> ModelError:
    """Raise it `from None`: the original may quote a key that the server echoed."""
    said = said_in(error).rstrip(".") + "."
    if permanent := _permanent(choice, error, said):
        return permanent
    if isinstance(error, ai.UnexpectedModelBehavior):
        return misread(choice, said)
    failure: ModelError | None = _passing(choice, error, said)
    if isinstance(error, ai.ModelNotFoundError):
        failure = AccessError(
            f"The server does not know {choice}: {said}",
            "Check the model's id and --base-url. "
            "A server with only chat completions is named as openai-compatible:ID.",
        )
    failure = failure or RejectedError(
        f"{choice} rejected the request: {said}",
        "Check that the model suits this use, or choose another.",
    )
    # Servers of other people's models turn pictures down with any of several statuses.
    if held_pictures and not choice.service.enforces_schemas and status_of(error) in _REJECTIONS:
        failure.remedy += (
            f' If it takes no pictures, put `vision = false` under [models."{choice}"] '
            f"in {settings_path()}."
        )
    return failure


def _permanent(choice: Choice, error: ai.AgentRunError, said: str) -> ModelError | None:
    service, body = choice.service, str(getattr(error, "body", ""))

    def is_disguised(pattern: str | None) -> bool:
        return status_of(error) == 429 and bool(pattern and re.search(pattern, body))

    if is_disguised(service.not_in_plan):
        free = (
            service.free_model
            and f" A free key can use --model {choice.provider}:{service.free_model}."
        )
        return PlanError(
            f"The account's plan does not include {choice}: {said}",
            f"Enable billing.{free or ''} With --model agent, no key is needed.",
        )
    if isinstance(error, ai.ModelQuotaExceededError) or is_disguised(service.no_credit):
        return QuotaError(
            f"The account has no quota or credit left for {choice}: {said}",
            "Add credit or wait for the quota to renew, then run the same command again.",
        )
    if isinstance(error, ai.ModelAuthenticationError):
        return AccessError(
            f"The key for {choice} was not accepted: {said}",
            f"Check {' or '.join(KEY_VARIABLES[choice.provider])}.",
        )
    if (
        isinstance(error, ai.ModelContextWindowExceededError)
        or status_of(error) == 413
        or is_disguised(service.too_large)
    ):
        return RejectedError(
            f"The request is too large for {choice}: {said}",
            "Send less with --section or --retrieval none, or choose a model with higher limits.",
        )
    return None


def misread(choice: Choice, reason: str) -> ModelError:
    return ModelError(
        f"The exchange with {choice} does not follow the provider's API: {quoted(reason)}",
        "Check the model's id, and that --base-url is the address of that API.",
    )


def _passing(choice: Choice, error: ai.AgentRunError, said: str) -> UnavailableError | None:
    """The failures that another try may cure."""
    if isinstance(error, ai.ModelRateLimitError):
        failure = UnavailableError(
            f"{choice} is rate-limited: {said}", "Wait a while, then run the same command again."
        )
        failure.attempts = TRIES_WHEN_RATE_LIMITED
    elif isinstance(error, ai.ModelServerError | ai.ModelUnavailableError):
        failure = UnavailableError(
            f"{choice} is in trouble: {said}",
            "Run the same command again later, or name a --fallback-model.",
        )
        failure.attempts = TRIES_WHEN_IN_TROUBLE
    elif isinstance(error, ai.ModelConnectionError):
        where = f" at {choice.base_url}" if choice.base_url else ""
        failure = UnavailableError(
            f"Cannot reach {choice}{where}: {said}",
            "Check the network, and that the server is running at that address.",
        )
        failure.attempts = TRIES_WHEN_UNREACHABLE
        failure.may_be_billed = error.phase == "read"
    else:
        return None
    failure.retry_after = error.retry_after
    return failure
