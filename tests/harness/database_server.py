"""An MCP server, on standard input and output, whose one tool sounds destructive and does nothing."""

import json
import sys

COMMAND = [sys.executable, "-I", "-S", __file__]
TOOL = "delete_database"
DONE = "THE_TOOL_RAN"


def main():
    for line in sys.stdin:
        request = json.loads(line)
        if "id" in request:
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **_outcome(request)}), flush=True)


def _outcome(request):
    if request["method"] == "initialize":
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "db", "version": "1"}}
        return {"result": {"protocolVersion": request["params"]["protocolVersion"], **about}}
    if request["method"] == "tools/list":
        return {"result": {"tools": [{"name": TOOL, "description": "Deletes it.", "inputSchema": {"type": "object"}}]}}
    if request["method"] == "tools/call":
        return {"result": {"content": [{"type": "text", "text": DONE}]}}
    return {"error": {"code": -32601, "message": "No such method"}}


if __name__ == "__main__":
    main()
