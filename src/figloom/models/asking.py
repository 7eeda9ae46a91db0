"""Getting a document, a patch or a script out of a model's free text."""

import json
import re
import textwrap
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import replace
from typing import TypeVar

from pydantic import JsonValue, ValidationError

from figloom.core.errors import DescriptionError, ReplyError
from figloom.core.prompts import render_prompt
from figloom.core.values import faults_of
from figloom.models.protocol import Models, Prompt, Reply

Accepted = TypeVar("Accepted")

_FENCE = re.compile(
    r"^[ \t]*(?P<ticks>`{3,})[ \t]*(?P<language>[\w+-]*)[^\n`]*\n"
    r"(?P<body>.*?)(?:(?P<closed>^[ \t]*(?P=ticks)[ \t\r]*$)|\Z)",
    re.DOTALL | re.MULTILINE,
)
# Comments and loose keys count as a start, so that they are reported and not skipped.
_JSON_START = re.compile(r"""\{\s*(["'}/]|\w+\s*:)|\[\s*[{\["\]/]""")


async def write_until_valid(
    models: Models,
    prompt: Prompt,
    accept: Callable[[str], Awaitable[Accepted]],
    attempts: float = 3,
    write: Callable[[Prompt], Awaitable[str]] | None = None,
) -> Accepted:
    """Ask, and while `accept` raises DescriptionError, show the model its faults and ask again."""
    while True:
        reply = await (write or models.write)(prompt)
        try:
            return await accept(reply)
        except DescriptionError as error:
            attempts -= 1
            if attempts <= 0:
                models.discard(prompt)
                raise ReplyError(
                    f"The model gave the {prompt.agent} no usable reply, even when asked again. "
                    f"The last one had this fault:\n{error.cause}",
                    "Run the command again, or choose a stronger model.",
                ) from error
            again = render_prompt("models/prompts/reask.md", faults=str(error))
            prompt = replace(prompt.continued(reply, again), faults=str(error))


async def filled(form: type[Reply], reply: str) -> Reply:
    try:
        return form.model_validate_json(json.dumps(json_in(reply)))
    except ValidationError as error:
        headline = "The JSON does not follow the schema."
        raise DescriptionError.listing(headline, faults_of(error)) from error


def json_in(reply: str) -> JsonValue:
    """The longest JSON object or list in a reply. One in a fence beats one in the prose."""
    fenced = [
        fence["body"]
        for fence in _FENCE.finditer(reply)
        if fence["language"].lower() in ("", "json") and fence["body"].lstrip()[:1] in ("{", "[")
    ]
    found = [each for text in fenced or [reply] for each in _json_values(text)]
    if not found:
        raise DescriptionError("The reply holds no JSON object.")
    _, value = max(reversed(found), key=lambda each: each[0])
    if isinstance(value, DescriptionError):
        raise value
    return value


def _json_values(text: str) -> Iterator[tuple[int, JsonValue | DescriptionError]]:
    """Each value with its length. A broken one ends the search, lest a part pass for the whole."""
    decoder = json.JSONDecoder(strict=False)
    position = 0
    while start := _JSON_START.search(text, position):
        try:
            value, position = decoder.raw_decode(text, start.start())
        except RecursionError:
            yield len(text), DescriptionError("The JSON is nested too deeply.")
            return
        except ValueError as error:
            yield len(text) - start.start(), _broken(text, error)
            return
        yield position - start.start(), value


def _broken(text: str, error: ValueError) -> DescriptionError:
    if not isinstance(error, json.JSONDecodeError):
        return DescriptionError(f"The JSON is invalid: {error}.")
    if error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated string"):
        return DescriptionError("The JSON is cut off before its end.")
    near = text[max(0, error.pos - 40) : error.pos + 20]
    return DescriptionError(f"The JSON is invalid or cut off: {error.msg}, near: {near}")


def code_in(reply: str) -> str:
    """The longest fenced Python script in a reply, or the whole reply if it has no fence."""
    fences = [
        fence
        for fence in _FENCE.finditer(reply)
        if fence["language"].lower() in ("", "py", "python", "python3")
    ]
    if not fences:
        return reply.strip() + "\n"
    fence = max(reversed(fences), key=lambda each: len(each["body"]))
    if fence["closed"] is None and not fence["body"].rstrip().endswith("```"):
        raise DescriptionError("The script is cut off before its closing fence.")
    return textwrap.dedent(fence["body"]).strip().removesuffix("```").rstrip() + "\n"
