"""One request to a text model."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic_ai import exceptions as ai
from pydantic_ai import messages
from pydantic_ai.direct import model_request, model_request_stream
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings

from figloom.core.pictures import Picture
from figloom.core.prompts import render_prompt
from figloom.core.usage import Usage
from figloom.models.answers import Answer, Ending
from figloom.models.catalogue import Choice
from figloom.models.keys import quoted, without_keys
from figloom.models.outlines import outline
from figloom.models.prices import Tokens, text_usage
from figloom.models.protocol import Part, Prompt
from figloom.models.settings import Provider
from figloom.models.wire import context
from figloom.models.wire.clients import Clients
from figloom.models.wire.failures import MISREAD, explained, misread, said_in, status_of

# Anthropic needs a cap. The model's own maximum would leave no higher one for a second try.
ANTHROPIC_FIRST_CAP = 32_000
_BAD_REQUESTS = (400, 422)


class Writer:
    def __init__(self, choice: Choice, clients: Clients) -> None:
        self._choice = choice
        self._model = _model_for(choice, clients)
        self._takes_schemas = bool(self._model.profile.get("supports_json_schema_output"))
        # The others cache a repeated prefix without being asked.
        self._needs_cache_markers = str(choice).startswith(("anthropic:", "openrouter:anthropic/"))

    async def send(self, prompt: Prompt, schema: str | None, max_tokens: int | None) -> Answer:
        native = schema if self._takes_schemas else None
        if schema and not (native and self._choice.service.enforces_schemas):
            # A server may ignore the schema that it is sent, so the words give its outline.
            told = render_prompt(
                "models/prompts/schema.md",
                instructions=prompt.instructions,
                schema=outline(schema) if native else schema,
                is_outline=bool(native),
            )
            sent = replace(prompt, instructions=told)
        else:
            sent = prompt
        try:
            response = await self._request(sent, native, max_tokens)
        except ai.ContentFilterError as error:
            return Answer(Ending.REFUSED, said_in(error).encode(), self._usage(None))
        except ai.ModelEmptyResponseError:
            return Answer(Ending.EMPTY, b"", self._usage(None))
        except ai.AgentRunError as error:
            if not (native and self._may_be_the_schema(error)):
                held_pictures = any(isinstance(part, Picture) for part in prompt.whole)
                raise explained(self._choice, error, held_pictures) from None
        except MISREAD as error:
            raise misread(self._choice, str(error)) from None
        else:
            self._require_uncut(sent, response, max_tokens)
            return self._answer(response)
        self._takes_schemas = False
        return await self.send(prompt, schema, max_tokens)

    async def _request(
        self, prompt: Prompt, schema: str | None, max_tokens: int | None
    ) -> messages.ModelResponse:
        conversation = self._messages(prompt)
        options: dict[str, Any] = {
            "model_settings": self._settings(prompt, max_tokens),
            "model_request_parameters": _parameters(schema),
            "instrument": False,
        }
        if not self._choice.service.streams:
            return await model_request(self._model, conversation, **options)
        try:
            async with model_request_stream(self._model, conversation, **options) as stream:
                async for _ in stream:
                    pass
                return stream.get()
        except ai.ModelTimeoutError as error:
            if error.phase == "read":
                raise TimeoutError from None
            raise

    def _may_be_the_schema(self, error: ai.AgentRunError) -> bool:
        """Where the schema is given in words too, a try without it loses nothing."""
        is_optional = not self._choice.service.enforces_schemas
        return isinstance(error, ai.ModelSchemaTooComplexError) or (
            is_optional and status_of(error) in _BAD_REQUESTS
        )

    def _require_uncut(
        self, prompt: Prompt, response: messages.ModelResponse, max_tokens: int | None
    ) -> None:
        if not self._choice.service.cuts_prompts:
            return
        read, total = response.usage.input_tokens, response.usage.total_tokens
        if context.was_cut((part for part in prompt.whole if isinstance(part, str)), read):
            raise context.too_short(self._choice, read)
        if response.finish_reason == "length" and not max_tokens and context.fills_a_context(total):
            raise context.too_short(self._choice, total)

    def _messages(self, prompt: Prompt) -> list[messages.ModelMessage]:
        conversation: list[messages.ModelMessage] = []

        def ask(parts: Sequence[Part]) -> None:
            content = _content(parts, mark=self._needs_cache_markers and not conversation)
            asked = [messages.UserPromptPart(content)]
            conversation.append(
                messages.ModelRequest(asked, instructions=prompt.instructions or None)
            )

        for step in prompt.history:
            ask(step.parts)
            conversation.append(messages.ModelResponse([messages.TextPart(step.reply)]))
        ask(prompt.parts)
        return conversation

    def _settings(self, prompt: Prompt, max_tokens: int | None) -> ModelSettings:
        settings = ModelSettings()
        if max_tokens:
            settings["max_tokens"] = max_tokens
        elif self._choice.provider is Provider.ANTHROPIC:
            settings["max_tokens"] = ANTHROPIC_FIRST_CAP
        if self._needs_cache_markers:
            # Writing to the cache costs extra, which only a conversation that goes on earns back.
            settings["cache"] = {"messages": bool(prompt.history)}
        return settings

    def _answer(self, response: messages.ModelResponse) -> Answer:
        usage = self._usage(response)
        if response.finish_reason == "content_filter":
            details = response.provider_details or {}
            reasons = (details.get(name) for name in ("refusal", "block_reason", "finish_reason"))
            reason = next(filter(None, reasons), "no reason given")
            return Answer(Ending.REFUSED, quoted(str(reason)).encode(), usage)
        text = without_keys(response.text or "").encode(errors="replace")
        if response.finish_reason == "length":
            return Answer(Ending.TRUNCATED, text, usage)
        broke_off = self._choice.service.streams and response.finish_reason is None
        whole = text.strip() and response.finish_reason != "error" and not broke_off
        return Answer(Ending.COMPLETE if whole else Ending.EMPTY, text, usage)

    def _usage(self, response: messages.ModelResponse | None) -> Usage:
        if response is None:
            return text_usage(self._choice, Tokens())
        used = response.usage
        tokens = Tokens(
            used.input_tokens, used.output_tokens, used.cache_read_tokens, used.cache_write_tokens
        )
        billed = (response.provider_details or {}).get("cost", used.cost)
        return text_usage(self._choice, tokens, None if billed is None else float(billed))


def _model_for(choice: Choice, clients: Clients) -> Model:
    match choice.provider:
        case Provider.GOOGLE:
            from pydantic_ai.models.google import GoogleModel

            return GoogleModel(choice.id, provider=clients.google(choice))
        case Provider.ANTHROPIC:
            from pydantic_ai.models.anthropic import AnthropicModel
            from pydantic_ai.providers.anthropic import AnthropicProvider

            anthropic = AnthropicProvider(anthropic_client=clients.anthropic(choice))
            return AnthropicModel(choice.id, provider=anthropic)
        case Provider.OPENAI:
            from pydantic_ai.models.openai import OpenAIResponsesModel, OpenAIResponsesModelSettings
            from pydantic_ai.providers.openai import OpenAIProvider

            # OpenAI would otherwise keep the paper among the account's stored responses.
            unstored = OpenAIResponsesModelSettings(openai_store=False)
            openai = OpenAIProvider(openai_client=clients.openai(choice))
            return OpenAIResponsesModel(choice.id, provider=openai, settings=unstored)
        case Provider.OPENROUTER:
            from pydantic_ai.models.openrouter import OpenRouterModel
            from pydantic_ai.providers.openrouter import OpenRouterProvider

            router = OpenRouterProvider(openai_client=clients.openai(choice))
            return OpenRouterModel(choice.id, provider=router)
        case Provider.OLLAMA:
            from pydantic_ai.models.ollama import OllamaModel
            from pydantic_ai.providers.ollama import OllamaProvider

            ollama = OllamaProvider(openai_client=clients.openai(choice))
            return OllamaModel(choice.id, provider=ollama)
        case Provider.COMPATIBLE:
            from pydantic_ai.models.openai import OpenAIChatModel
            from pydantic_ai.profiles.openai import OpenAIModelProfile
            from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

            profile = OpenAIModelProfile(
                supports_json_schema_output=True, openai_chat_supports_max_completion_tokens=False
            )
            server = OpenAICompatibleProvider(
                choice.provider.value, openai_client=clients.openai(choice), profile=profile
            )
            return OpenAIChatModel(choice.id, provider=server)


def _content(parts: Sequence[Part], mark: bool) -> str | list[messages.UserContent]:
    """`mark` puts a cache marker after the first part, which is the one that changes least."""
    parts = [part for part in parts if isinstance(part, Picture) or part.strip()]
    texts = [part for part in parts if isinstance(part, str)]
    if len(texts) == len(parts) and not mark:
        return "\n\n".join(texts)  # Some text-only servers take nothing but a string.
    content: list[messages.UserContent] = [
        part if isinstance(part, str) else as_image(part) for part in parts
    ]
    if mark and len(content) > 1:
        content.insert(1, messages.CachePoint())
    return content


def as_image(picture: Picture) -> messages.BinaryImage:
    # The identifier is never sent. Without one, the picture is hashed for every call.
    return messages.BinaryImage(picture.data, media_type=picture.media_type, identifier="picture")


def _parameters(schema: str | None) -> ModelRequestParameters:
    if schema is None:
        return ModelRequestParameters()
    form = OutputObjectDefinition(json.loads(schema), name="reply", strict=True)
    return ModelRequestParameters(
        output_mode="native", output_object=form, prompted_output_template=False
    )
