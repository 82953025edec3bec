"""The `openai` engine: any endpoint that speaks chat completions, such as Ollama or llama.cpp."""

import os
import re
import threading
from dataclasses import replace
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, urlsplit

from aios_hooks.ingest.engines.call import Answer, Call, Fault, number, out_of_time

if TYPE_CHECKING:
    from openai import OpenAI

_MAX_TOKENS = 8000
_RETRIES = 3  # the library waits as long as a 429's Retry-After asks
_CONTEXT_IS_FULL = re.compile(r"context[_ ](?:length|size|window)|prompt is too long", re.IGNORECASE)
_OUTPUT_CAP = re.compile(r"max_(?:completion_|new_|output_)?tokens|in the completion")


def ask(url: str, model: str, key_variable: str, call: Call) -> Answer:
    key = os.environ.get(key_variable, "").strip()
    if key_variable and not (key and key.isascii() and key.isprintable()):
        return Answer(failure=f"${key_variable}, which should hold its key, is not set")
    client = _client(url, key, call.seconds + 1)
    answers: list[Answer] = []
    # A socket's timeout starts anew at each byte, so only a thread can hold the whole call to a limit.
    thread = threading.Thread(target=lambda: answers.append(_complete(client, url, model, call)), daemon=True)
    thread.start()
    thread.join(call.seconds)
    answer = answers[0] if answers else out_of_time(call)
    return replace(answer, failure=answer.failure.replace(key, "[key]")) if key else answer


def _client(url: str, key: str, seconds: float) -> "OpenAI":
    import openai  # here, since it takes half a second, and most ingests use another engine

    parts = urlsplit(url)
    base = parts._replace(path=parts.path.rstrip("/").removesuffix("/chat/completions"), query="")
    # A model on this machine is often chosen so that nothing leaves it, and that includes to a proxy.
    is_local = parts.hostname in ("localhost", "127.0.0.1", "::1")
    client = openai.OpenAI(
        base_url=base.geturl(),
        default_query=dict(parse_qsl(parts.query)),
        api_key=key or "none",  # never left out, or the library would send $OPENAI_API_KEY to this endpoint
        timeout=seconds,
        max_retries=_RETRIES,
        http_client=openai.DefaultHttpxClient(follow_redirects=False, trust_env=not is_local),
    )
    client.organization = client.project = None
    return client


def _complete(client: "OpenAI", url: str, model: str, call: Call) -> Answer:
    import openai

    request: dict[str, Any] = {
        "model": model,
        "messages": [{"role": "system", "content": call.system}, {"role": "user", "content": call.brief}],
        "max_tokens": _MAX_TOKENS,
        "response_format": {"type": "json_schema", "json_schema": {"name": "plan", "schema": call.schema}},
    }
    while True:
        try:
            return _answer_in(client.chat.completions.create(**request).to_dict(warnings=False), call)
        except openai.APIStatusError as error:
            if error.status_code in (400, 422) and _ask_for_less(request, error.message):
                continue
            reason = error.body.get("message") if isinstance(error.body, dict) else error.body
            failure = f"{url} answered {error.status_code}: {reason or 'no reason given'}"
            is_too_long = error.status_code == 413 or _CONTEXT_IS_FULL.search(error.message)
            return Answer(failure=failure, fault=Fault.BRIEF_TOO_LONG if is_too_long else Fault.ENGINE)
        except openai.APIConnectionError as error:
            return Answer(failure=f"{url} cannot be reached: {error.__cause__ or error}")
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return Answer(failure=f"{url} did not answer with a chat completion")


def _ask_for_less(request: dict[str, Any], complaint: str) -> bool:
    """Take out what the server objects to, since servers differ in what they take. False if nothing can go."""
    if "max_completion_tokens" in complaint and "max_tokens" in request:
        request["max_completion_tokens"] = request.pop("max_tokens")
        return True
    if _OUTPUT_CAP.search(complaint) and (request.pop("max_tokens", 0) or request.pop("max_completion_tokens", 0)):
        return True  # the model's own cap is lower than ours
    if _CONTEXT_IS_FULL.search(complaint):
        return False
    return bool(request.pop("response_format", None))  # the brief holds the schema too


def _answer_in(completion: dict[str, Any], call: Call) -> Answer:
    choice, usage = completion["choices"][0], completion.get("usage")
    content = choice["message"].get("content")
    answer = Answer(
        content if isinstance(content, str) else "",
        input_tokens=int(number(usage, "prompt_tokens")),
        output_tokens=int(number(usage, "completion_tokens")),
        cost=number(usage, "cost"),
    )
    if _was_cut(call.system + call.brief, answer.input_tokens):
        failure = f"the model read only {answer.input_tokens:,} tokens of the brief"
        return replace(answer, failure=failure, fault=Fault.BRIEF_TOO_LONG)
    if choice.get("finish_reason") == "length":
        return replace(answer, failure="the model's answer was cut off at its limit", fault=Fault.BRIEF_TOO_LONG)
    if refusal := choice["message"].get("refusal"):
        return replace(answer, failure=f"the model declined: {refusal}", fault=Fault.DECLINED)
    if choice.get("finish_reason") == "content_filter":
        return replace(answer, failure="the service's content filter stopped the answer", fault=Fault.DECLINED)
    return answer


def _was_cut(prompt: str, tokens_read: int) -> bool:
    """Whether the server dropped a part of the prompt without a word, as Ollama does past its context's size.

    Prose has about four characters a token. A count at a power of two is most likely that size itself, so there a
    smaller shortfall counts. No context is under 500 tokens: such a count is of what was not in the server's cache.
    """
    if tokens_read < 500:
        return False
    is_at_a_limit = any(abs(tokens_read - 2**power) <= 16 for power in range(10, 21))
    return len(" ".join(prompt.split())) > tokens_read * (3 if is_at_a_limit else 5.5)
