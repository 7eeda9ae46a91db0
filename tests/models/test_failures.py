import logging
import socket
import traceback

import pytest

from figloom.core.errors import InputError, ModelError, QuotaError, RefusalError, ReplyError
from figloom.models.keys import KEY_VARIABLES
from figloom.models.settings import ModelName, ModelSettings
from tests.support.calling import PROMPT, Command
from tests.support.providers import IMAGE_MODELS, TEXT_MODELS, Fault, ProviderServer, Raw
from tests.support.wire_replies import response

KEY = "fake-key-0123456789"
CALLS = [
    *(pytest.param((model, None), id=f"write-{model}") for model in TEXT_MODELS),
    *(pytest.param((model, model), id=f"paint-{model}") for model in IMAGE_MODELS),
]


class Calling(Command):
    """A text call, or an image call if there is an image model."""

    def once(self, models):
        return models.paint("v", "Boxes.") if self.settings.image_model else models.write(PROMPT)

    def call(self):
        return self.run(self.once)


@pytest.fixture(params=CALLS)
def command(request, server):
    model, image_model = request.param
    return Calling(server.settings(model, image_model=image_model))


def test_a_rate_limit_is_waited_out_as_told(server, command):
    server.queue(Fault.RATE_LIMIT)
    assert command.call() in ("ok", server.paint)
    assert (server.count, command.waits, command.models.usage.calls) == (2, [7], 1)
    assert "Trying again in 7 s" in command.notices[0]


def test_passing_trouble_is_retried_with_growing_waits(server, command):
    server.queue(Fault.SERVER_ERROR, Fault.SERVER_ERROR, Fault.OVERLOADED)
    assert command.call() in ("ok", server.paint)
    assert server.count == 4
    assert len(command.waits) == 3
    assert 1 <= command.waits[0] < command.waits[1] < command.waits[2]


def test_only_one_layer_retries(server, command):
    server.reply = server.paint = Fault.SERVER_ERROR
    with pytest.raises(ModelError, match="in trouble: Internal error"):
        command.call()
    assert server.count == 5


def test_a_lost_call_is_retried_and_not_taken_to_be_free(server, command):
    server.queue(Fault.REQUEST_TIMEOUT, Fault.DISCONNECT)
    assert command.call() in ("ok", server.paint)
    assert server.count == 3
    assert command.models.usage.calls == 2
    assert command.models.usage.cost is None


def test_an_empty_reply_is_asked_for_again_but_not_for_ever(server, command):
    server.queue(Fault.EMPTY)
    assert command.call() in ("ok", server.paint)
    server.reply = server.paint = Fault.EMPTY
    with pytest.raises(ReplyError):
        command.call()
    assert server.count == 2 + 3


@pytest.mark.parametrize(
    ("fault", "kind", "remedy"),
    [
        (Fault.BAD_KEY, ModelError, "_API_KEY"),
        (Fault.QUOTA, QuotaError, "Add credit"),
        (Fault.TOO_LARGE, ModelError, "--section"),
        (Fault.REFUSAL, RefusalError, "-model"),
    ],
)
def test_a_final_failure_takes_one_attempt_and_names_a_remedy(server, command, fault, kind, remedy):
    server.queue(fault)
    with pytest.raises(kind) as caught:
        command.call()
    assert remedy in caught.value.remedy
    assert (server.count, command.waits) == (1, [])


def test_an_unknown_model_is_named(server, command):
    server.reply = server.paint = Fault.UNKNOWN_MODEL
    with pytest.raises(ModelError, match=r"does not know .*: No such model"):
        command.call()
    assert len({request.path for request in server.requests}) == server.count


def test_a_server_that_never_answers_ends_at_the_timeout(server, command):
    server.queue(Fault.HANG)
    command.settings = command.settings.model_copy(update={"timeout": 0.05})
    with pytest.raises(ModelError, match=r"(?s)within 0.05 seconds.*--timeout"):
        command.call()
    assert server.count <= 1


@pytest.mark.parametrize(
    "answer",
    [
        Raw("<html>Welcome</html>", headers={"Content-Type": "text/html"}),
        Raw("", 302, {"Location": "/elsewhere"}),
        Raw([1, 2]),
        Raw({"candidates": 3, "choices": 3, "output": 3, "content": 3, "data": 3}),
        Raw({"error": {"message": "It broke."}}),
    ],
)
def test_nonsense_from_a_server_is_a_model_error(server, command, answer, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    server.reply = server.paint = answer
    with pytest.raises(ModelError):
        command.call()


def test_a_key_that_the_server_echoes_is_never_shown(server, command, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv(KEY_VARIABLES[ModelName.parse(command.settings.model).provider][0], KEY)
    server.queue(Raw({"error": {"message": f"Oops {KEY}"}}, 500), Fault.BAD_KEY)
    with pytest.raises(ModelError, match=r"Bad key: \[key\]") as caught:
        command.call()
    assert server.requests[0].key == KEY
    shown = [*traceback.format_exception(caught.value), *command.notices, caplog.text]
    assert KEY not in "".join(shown)


def test_a_key_in_a_reply_reaches_neither_the_agent_nor_the_journal(server, journal, monkeypatch):
    monkeypatch.setenv("FIGLOOM_API_KEY", f" {KEY}\n")
    server.reply = lambda request: f"You sent {request.key}."
    assert Command(server.settings(), journal=journal).write() == "You sent [key]."
    stored = b"".join(path.read_bytes() for path in journal.path.parent.iterdir())
    assert b"You sent" in stored
    assert KEY.encode() not in stored


@pytest.mark.parametrize("model", ["openai-compatible:m", "ollama:m", "openrouter"])
def test_a_server_gets_no_other_provider_s_key(server, monkeypatch, model):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "GOOGLE_API_KEY"):
        monkeypatch.setenv(name, KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"Authorization: Bearer {KEY}\nX-Token: {KEY}")
    Command(server.settings(model)).write()
    assert KEY not in str(server.requests[0].headers)


def test_a_local_server_is_not_reached_through_a_proxy(server, monkeypatch):
    with ProviderServer("from the proxy") as proxy:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.url)
        assert Command(server.settings()).write() == "ok"
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", "a-made-up-key")
        assert Command(ModelSettings(model="openai")).write() == "ok"
        assert proxy.count == 0


def test_a_missing_key_is_reported_before_any_call():
    async def nothing(models):
        pytest.fail("it connected without a key")

    with pytest.raises(InputError, match="Set ANTHROPIC_API_KEY"):
        Command(ModelSettings(model="anthropic")).run(nothing)


def test_a_slow_local_server_needs_no_key_and_only_a_longer_timeout(server):
    server.latency = 0.2
    with pytest.raises(ModelError, match="--timeout"):
        Command(server.settings("ollama:m", timeout=0.05)).write()
    assert Command(server.settings("ollama:m", timeout=60)).write() == "ok"


def test_a_server_that_is_not_running_is_named():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}"
        command = Command(ModelSettings(model="ollama:m", base_url=url))
        with pytest.raises(ModelError, match=f"Cannot reach ollama:m at {url}"):
            command.write()
    assert (len(command.waits), command.models.usage.calls) == (2, 0)


@pytest.mark.parametrize("fault", [Fault.BAD_KEY, Fault.QUOTA])
def test_after_a_bad_key_or_an_empty_account_nothing_more_is_sent(server, fault):
    async def twice(models):
        for _ in range(2):
            with pytest.raises(ModelError):
                await models.write(PROMPT)

    server.queue(fault)
    Command(server.settings(fallback_model="openai-compatible:other")).run(twice)
    assert server.count == 1


@pytest.mark.parametrize(
    ("model", "answer"),
    [
        (
            "anthropic",
            Raw(
                {
                    "error": {
                        "type": "invalid_request_error",
                        "message": "Your credit balance is too low.",
                    }
                },
                400,
            ),
        ),
        (
            "google",
            Raw(
                {
                    "error": {
                        "message": "Your prepayment credits are depleted.",
                        "status": "RESOURCE_EXHAUSTED",
                    }
                },
                429,
            ),
        ),
        ("google", Raw({"error": {"message": "Quota exceeded, limit: 0, model: m"}}, 429)),
        ("openai", Raw({"error": {"message": "No.", "code": "project_spend_limit_exceeded"}}, 429)),
    ],
)
def test_other_ways_of_saying_that_the_quota_is_gone(server, model, answer):
    server.queue(answer)
    with pytest.raises(QuotaError):
        Command(server.settings(model)).write()
    assert server.count == 1


def test_a_wait_of_an_hour_is_not_sat_through(server):
    server.queue(Raw({"error": {"message": "Later."}}, 429, {"Retry-After": "3600"}))
    command = Command(server.settings())
    with pytest.raises(ModelError, match="rate-limited"):
        command.write()
    assert command.waits == []


@pytest.mark.parametrize("model", TEXT_MODELS)
def test_a_cut_off_reply_is_tried_once_more_with_a_higher_cap(server, model):
    server.queue(Fault.TRUNCATED, "whole", Fault.TRUNCATED, Fault.TRUNCATED)
    assert Command(server.settings(model)).write() == "whole"
    first, second = (request.max_tokens for request in server.requests)
    assert second > (first or 8_000)
    with pytest.raises(ReplyError, match="cut off"):
        Command(server.settings(model)).write()
    assert server.count == 4


def test_a_form_that_anthropic_could_not_enforce_is_asked_for_again(server):
    def unenforced(request):
        return Raw(
            response(request, {"met": 3}).body | {"stop_reason": "schema_enforcement_failed"}
        )

    server.queue(unenforced, {"met": False, "reason": "No arrow."})
    assert Command(server.settings("anthropic")).answer().reason == "No arrow."


def test_a_reply_that_broke_off_upstream_is_asked_for_again(server):
    def broken(request):
        answer = response(request, "The first half")
        answer.body["choices"][0]["finish_reason"] = "error"
        return answer

    server.queue(broken)
    assert Command(server.settings("openrouter")).write() == "ok"


def test_the_user_s_own_token_cap_is_never_raised(server):
    server.queue(Fault.TRUNCATED)
    with pytest.raises(ReplyError, match="cut off"):
        Command(server.settings(models={"openai-compatible:m": {"max_tokens": 50}})).write()
    assert [request.max_tokens for request in server.requests] == [50]


def test_a_blocked_prompt_is_a_refusal(server):
    server.queue(Raw({"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}))
    with pytest.raises(RefusalError, match="PROHIBITED_CONTENT"):
        Command(server.settings("google")).write()


@pytest.mark.parametrize("fault", [Fault.REFUSAL, Fault.OVERLOADED])
def test_the_fallback_takes_over_for_the_rest_of_the_command(server, fault):
    server.reply = lambda request: fault if request.api == "anthropic" else "From the fallback."

    async def twice(models):
        return [await models.write(PROMPT) for _ in range(2)]

    command = Command(server.settings("anthropic", fallback_model="google"))
    assert command.run(twice) == ["From the fallback."] * 2
    assert [request.api for request in server.requests][-3:] == ["anthropic", "gemini", "gemini"]
    assert command.notices[-1].endswith("Going on with google:gemini-4-neon.")


def test_when_the_fallback_refuses_too_the_user_is_told(server):
    server.reply = Fault.REFUSAL
    with pytest.raises(RefusalError, match="google:gemini-4-neon refused"):
        Command(server.settings("anthropic", fallback_model="google")).write()
    assert server.count == 2
