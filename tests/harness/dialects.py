"""One scripted turn, spelled as each vendor's API would send it."""

import json
import os


def for_path(path):
    """The function that answers a model request to this path, or None if it is no model request."""
    if path == "/v1/messages":
        return _anthropic
    if path == "/v1/responses":
        return _openai
    if path == "/v1/chat/completions":
        return _chat
    if path.endswith(":streamGenerateContent"):
        return _google
    return None


def _new_id(prefix):
    return f"{prefix}_{os.urandom(8).hex()}"


def _event_stream(events):
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


def _anthropic(turn, body):
    content = [{"type": "text", "text": turn["text"]}] if "text" in turn else []
    content += [{"type": "tool_use", "id": _new_id("toolu"), **call} for call in turn.get("tools", [])]
    message = {
        "id": _new_id("msg"),
        "type": "message",
        "role": "assistant",
        "model": body["model"],
        "content": content,
        "stop_sequence": None,
        "stop_reason": "tool_use" if turn.get("tools") else "end_turn",
        "usage": {"input_tokens": 100, "output_tokens": 10, **turn.get("usage", {})},
    }
    return _event_stream(_anthropic_events(message)) if body.get("stream") else message


def _anthropic_events(message):
    yield {"type": "message_start", "message": {**message, "content": [], "stop_reason": None}}
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            start, delta = {**block, "text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            start = {**block, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    ending = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "usage": message["usage"], "delta": ending}
    yield {"type": "message_stop"}


def _openai(turn, _body):
    items = [_openai_call(call) for call in turn.get("tools", [])]
    if "text" in turn:
        content = [{"type": "output_text", "text": turn["text"]}]
        items.insert(0, {"type": "message", "id": _new_id("msg"), "role": "assistant", "content": content})
    usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110, **turn.get("usage", {})}
    response = {"id": _new_id("resp")}
    return _event_stream(
        [
            {"type": "response.created", "response": response},
            *({"type": "response.output_item.done", "item": item} for item in items),
            {"type": "response.completed", "response": {**response, "usage": usage}},
        ]
    )


def _openai_call(call):
    named = {"name": call["name"], "namespace": call.get("namespace"), "call_id": _new_id("call")}
    if isinstance(call["input"], str):
        return {"type": "custom_tool_call", "input": call["input"], **named}
    return {"type": "function_call", "arguments": json.dumps(call["input"]), **named}


def _chat(turn, body):
    message = {"role": "assistant", "content": turn.get("text", "")}
    for index, call in enumerate(turn.get("tools", [])):
        function = {"name": call["name"], "arguments": json.dumps(call["input"])}
        made = {"index": index, "id": _new_id("call"), "type": "function", "function": function}
        message.setdefault("tool_calls", []).append(made)
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110, **turn.get("usage", {})}
    answer = {"id": _new_id("chat"), "created": 0, "model": body["model"], "usage": usage}
    choice = {"index": 0, "finish_reason": "tool_calls" if turn.get("tools") else "stop"}
    if not body.get("stream"):
        return {**answer, "object": "chat.completion", "choices": [{**choice, "message": message}]}
    chunk = {**answer, "object": "chat.completion.chunk", "choices": [{**choice, "delta": message}]}
    return f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n"


def _google(turn, _body):
    parts = [{"text": turn["text"]}] if "text" in turn else []
    parts += [{"functionCall": {"name": call["name"], "args": call["input"]}} for call in turn.get("tools", [])]
    usage = {"promptTokenCount": 100, "candidatesTokenCount": 10, "totalTokenCount": 110, **turn.get("usage", {})}
    candidate = {"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}
    return f"data: {json.dumps({'candidates': [candidate], 'usageMetadata': usage})}\n\n"
