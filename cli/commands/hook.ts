import { decode } from "../../core/base/files.ts";
import { parseJson } from "../../core/base/json.ts";
import { Problem, toProblem } from "../../core/base/problem.ts";
import { hookRuleNamed } from "../../core/features/hooks/clients.ts";
import { parseEvent } from "../../core/features/hooks/event.ts";
import { answerEvent } from "../../core/features/hooks/mod.ts";
import { recordRun } from "../../core/features/hooks/runs.ts";
import type { Command } from "../command.ts";

/** An event after a tool holds all that the tool read or wrote. */
const MAX_EVENT_BYTES = 64 * 1024 * 1024;
const FIRST_BUFFER_BYTES = 64 * 1024;

/** Stops as soon as the JSON is whole, since a client need not close the pipe. Streams would take 3 ms to load. */
function readEvent(): unknown {
  let buffer = new Uint8Array(FIRST_BUFFER_BYTES);
  let length = 0;
  while (length < MAX_EVENT_BYTES) {
    if (length === buffer.length) buffer = new Uint8Array(buffer.buffer.transfer(4 * length));
    const count = Deno.stdin.readSync(buffer.subarray(length));
    length += count ?? 0;
    const mayBeWhole = decode(buffer.subarray(Math.max(0, length - "}\r\n".length), length)).trimEnd().endsWith("}");
    const event = mayBeWhole || count === null ? parseJson(decode(buffer.subarray(0, length))) : undefined;
    if (event !== undefined || count === null) return event;
  }
  throw new Problem("too_large", "The event on stdin is over 64 MiB.", "Nothing needs doing: only it was passed over.");
}

export default {
  name: "hook",
  summary: "Answer an event from a client's session with the memories that it calls for.",
  details: "The client runs it, with the event on stdin. It always exits with 0 within two seconds; " +
    "`cabecao doctor` shows a failure.",
  group: "Serve",
  profile: "hook",
  arguments: [
    { name: "client", required: true, description: "claude-code, codex, gemini-cli, copilot, opencode or cursor" },
  ],
  options: [{ name: "plugin", description: "For the plugin: do nothing if the client's settings run the hooks too" }],
  examples: ["cabecao hook claude-code < event.json"],
  async run(args, { brain, caller, host }) {
    const rule = hookRuleNamed(args.text("client") ?? "");
    try {
      const event = parseEvent(rule, readEvent());
      if (!event || (rule.run_by_another && host.env[rule.run_by_another])) return {};
      if (args.flag("plugin") && await host.launcher.hook.isInstalled(rule.name)) return {};
      return { raw: await answerEvent({ brain, caller }, host, rule, event) };
    } catch (error) {
      recordRun(brain.stateDir, rule.name, undefined, toProblem(error));
      return {};
    }
  },
} satisfies Command;
