// aios:begin
// Written by `aios wire`. It has OpenCode call AIOS's hooks, and does nothing on a machine without AIOS.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";

const LAUNCHER = `${homedir()}/.local/share/aios/hook`;

/** A hook's reply. One that fails has none, so that it never stops the agent. */
function runHook(name, payload) {
  return new Promise((resolve) => {
    const child = execFile(LAUNCHER, [name, "opencode"], { cwd: payload.cwd, timeout: 15000 }, (_, output) =>
      resolve(output),
    );
    child.stdin.on("error", () => {}).end(JSON.stringify(payload));
  })
    .then(JSON.parse)
    .catch(() => ({}));
}

export const Aios = async ({ client, directory }) => {
  if (!existsSync(LAUNCHER)) return {};
  const sessions = new Map(); // by id: the fields that name it in a payload, its memory, and its last words
  let background = Promise.resolve(); // OpenCode does not wait for what an event sets going

  async function call(name, session, fields = {}) {
    const reply = await runHook(name, { cwd: directory, ...session.names, ...fields });
    const message = reply.systemMessage;
    if (message) client.tui.showToast({ body: { message, variant: "info" } }).catch(() => {});
    return reply;
  }

  async function begin(id) {
    const about = (await client.session.get({ path: { id } })).data ?? {};
    const parent = about.parentID && (await sessionOf(about.parentID));
    const names = parent
      ? { ...parent.names, agent_id: id, agent_type: about.agent ?? "subagent" }
      : { session_id: id };
    const session = { names };
    session.memory = (await call(parent ? "subagent-start" : "session-start", session)).context;
    return session;
  }

  function sessionOf(id) {
    if (!sessions.has(id))
      sessions.set(
        id,
        begin(id).catch(() => ({ names: { session_id: id } })),
      );
    return sessions.get(id);
  }

  async function onEvent(type, id) {
    const session = await sessions.get(id);
    const isSubagent = Boolean(session.names.agent_id);
    if (type === "session.idle") {
      await call(isSubagent ? "subagent-stop" : "stop", session, { last_assistant_message: session.lastWords });
      session.lastWords = "";
    } else if (!isSubagent) {
      session.memory = (await call("session-start", session, { source: "compact" })).context;
    }
  }

  return {
    "command.execute.before": async ({ command, arguments: words }, { parts }) => {
      // What a command expands to is stored as the user's message, though the user typed only this.
      for (const part of parts.filter((each) => each.type === "text")) {
        part.metadata = { ...part.metadata, aios: { typed: words ? `/${command} ${words}` : "" } };
      }
    },
    "chat.message": async ({ sessionID }, { message, parts }) => {
      await background;
      const { context } = await call("prompt", await sessionOf(sessionID), { parts: parts.filter((x) => x.text) });
      const id = `${parts.at(-1)?.id}0`; // parts are ordered by id
      const added = { id, sessionID, messageID: message.id, type: "text", text: context, synthetic: true };
      if (context && parts.length) parts.push(added);
    },
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      if (!sessionID || !system.length || system[0].startsWith("You are a title generator")) return;
      await background;
      const { memory } = await sessionOf(sessionID);
      if (memory) system[system.length - 1] += `\n\n${memory}`; // some models take only one system message
    },
    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      const fields = { tool_name: tool, tool_use_id: callID, tool_input: args };
      const { refusal } = await call("pre-tool", await sessionOf(sessionID), fields);
      if (refusal) throw new Error(refusal);
    },
    "tool.execute.after": async ({ tool, sessionID, callID, args }, result) => {
      const outcome = { output: result?.output, exit: result?.metadata?.exit };
      const fields = { tool_name: tool, tool_use_id: callID, tool_input: args, tool_response: outcome };
      const { context } = await call("post-tool", await sessionOf(sessionID), fields);
      if (context && typeof result?.output === "string") result.output += `\n\n${context}`;
      else if (context) result?.content?.push({ type: "text", text: context });
    },
    "experimental.text.complete": async ({ sessionID }, { text }) => {
      (await sessionOf(sessionID)).lastWords = text;
    },
    "experimental.session.compacting": async ({ sessionID }) => {
      const session = await sessionOf(sessionID);
      if (!session.names.agent_id) await call("pre-compact", session);
    },
    event: async ({ event: { type, properties } }) => {
      if (["session.idle", "session.compacted"].includes(type) && sessions.has(properties.sessionID)) {
        background = background.then(() => onEvent(type, properties.sessionID));
      }
    },
    dispose: async () => {
      await background;
      for (const session of await Promise.all(sessions.values())) {
        if (!session.names.agent_id) await call("session-end", session);
      }
    },
  };
};
// aios:end
