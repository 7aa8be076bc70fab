// installed-by: cabecao
// Passes OpenCode's events to `cabecao hook opencode`, and its replies to the model.
// `cabecao install-client opencode` writes this file, and `--remove` deletes it.
import { execFile, spawnSync } from "node:child_process";

const COMMAND = ["cabecao", "hook", "opencode"];
const LIMITS = { timeout: 5000, windowsHide: true };

/** An error that is thrown here would fail the user's turn, so a hook that breaks only adds nothing. */
function textOf(stdout) {
  try {
    return JSON.parse(stdout).text;
  } catch {
    return undefined;
  }
}

function ask(event) {
  return new Promise((resolve) => {
    const child = execFile(COMMAND[0], COMMAND.slice(1), LIMITS, (_error, stdout) => resolve(textOf(stdout)));
    child.stdin?.on("error", () => resolve(undefined)).end(JSON.stringify(event));
  }).catch(() => undefined);
}

/** OpenCode does not wait for the handlers of a stop or an end before it exits. */
function askAndWait(event) {
  return textOf(spawnSync(COMMAND[0], COMMAND.slice(1), { ...LIMITS, input: JSON.stringify(event) }).stdout);
}

export const Cabecao = ({ client, directory }) => {
  /** Each session's start text, which goes into every request's system prompt. */
  const startTexts = new Map();
  /** The sessions of subagents, whose prompts are not the user's. */
  const subagents = new Set();
  const eventOf = (name, session, more) => ({ hook_event_name: name, session_id: session, cwd: directory, ...more });

  function start(session, source) {
    startTexts.set(session, ask(eventOf("start", session, { source })));
  }

  function startText(session) {
    if (!startTexts.has(session) && !subagents.has(session)) start(session, "startup");
    return startTexts.get(session);
  }

  async function remind(session) {
    const text = askAndWait(eventOf("stop", session));
    if (!text) return;
    const body = { parts: [{ type: "text", text, synthetic: true }] };
    // The program may be exiting, and then there is nobody to remind.
    await client.session.promptAsync({ path: { id: session }, body }).catch(() => undefined);
  }

  return Promise.resolve({
    async "experimental.chat.system.transform"({ sessionID }, output) {
      const text = sessionID && await startText(sessionID);
      if (text) output.system.push(text);
    },

    async "chat.message"({ sessionID }, { parts, message }) {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      if (typed.length === 0 || subagents.has(sessionID)) return;
      // The start comes first, so that the prompt repeats none of its memories.
      await startText(sessionID);
      const text = await ask(eventOf("prompt", sessionID, { prompt: typed.map((part) => part.text).join("\n") }));
      if (!text) return;
      parts.push({ id: `${parts.at(-1).id}c`, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },

    async "tool.execute.after"({ tool, sessionID, args }, output) {
      if (!args?.filePath && !args?.patchText && !tool.startsWith("cabecao")) return;
      const input = { filePath: args?.filePath, command: args?.patchText };
      const text = await ask(eventOf("tool", sessionID, { tool_name: tool, tool_input: input }));
      if (text && typeof output?.output === "string") output.output += `\n\n${text}`;
    },

    async event({ event: { type, properties } }) {
      if (type === "session.created" && properties.info?.parentID) subagents.add(properties.info.id);
      if (!startTexts.has(properties?.sessionID)) return;
      if (type === "session.compacted") start(properties.sessionID, "compact");
      if (type === "session.idle") await remind(properties.sessionID);
    },

    dispose() {
      if (startTexts.size > 0) askAndWait(eventOf("end"));
      return Promise.resolve();
    },
  });
};
