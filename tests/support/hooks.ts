// Sends a client's events to the hooks in this process, with the launcher's real services but for the detached sync.
import assert from "node:assert/strict";
import hookService from "../../cli/launcher/services/hook.ts";
import projectService from "../../cli/launcher/services/project.ts";
import { hookRuleNamed } from "../../core/features/hooks/clients.ts";
import { parseEvent } from "../../core/features/hooks/event.ts";
import { answerEvent } from "../../core/features/hooks/mod.ts";
import { readRuns } from "../../core/features/hooks/runs.ts";
import { inProcessBrain, openBrain } from "./in_process.ts";
import { lay } from "./machine.ts";

export const TEA = "Green tea turns bitter when the kettle is above eighty degrees";
export const TEA_PROMPT = "Why is my green tea bitter from the kettle?";

/** A note as a person would write it. */
export function note(text: string, properties: Record<string, unknown> = {}): string {
  const lines = Object.entries(properties).map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`);
  return lines.length > 0 ? `---\n${lines.join("")}---\n${text}\n` : `${text}\n`;
}

/** A brain with these notes, and beside it the repository `shop` on `main`, with the file `src/cart.ts`. */
export function hookedBrain(files: Record<string, string> = {}) {
  const opened = inProcessBrain(files);
  const { machine, brain } = opened;
  const project = `${machine.home}/shop`;
  lay(project, { "src/cart.ts": "" });
  machine.git("init", "-q", project);
  const launch = { host: brain.host, brain: brain.root };
  const counts = { syncs: 0 };
  const launcher = {
    project: { find: (...args) => projectService.find(launch, ...args) },
    hook: {
      resolve: (...args) => Promise.resolve(hookService.resolve(launch, ...args)),
      repositoryStamp: (folder) => Promise.resolve(hookService.repositoryStamp(launch, folder)),
      missing: (...args) => hookService.missing(launch, ...args),
    },
    detach_sync: { start: () => Promise.resolve(++counts.syncs) },
  };

  /** Gives what the hook prints. Each event opens the brain anew, as each process does. */
  async function send(client: string, sent: object, now?: Date): Promise<string> {
    using fresh = openBrain(machine, () => now ?? new Date());
    const rule = hookRuleNamed(client);
    const event = parseEvent(rule, sent);
    const context = { brain: fresh.brain, caller: { kind: "agent", client, channel: "cli" } };
    return event ? await answerEvent(context, { ...brain.host, launcher }, rule, event) : "";
  }

  /** One session, by default of Claude Code. Each event gives the text for the model, and must not have failed. */
  function session(id: string, client = "claude-code") {
    async function event(name: string, fields: object = {}, now?: Date): Promise<string> {
      const printed = await send(client, { hook_event_name: name, session_id: id, cwd: project, ...fields }, now);
      assert.deepEqual(readRuns(brain.stateDir).filter(({ failure }) => failure), []);
      const reply = JSON.parse(printed || "{}");
      return reply.hookSpecificOutput?.additionalContext ?? reply.additionalContext ?? reply.reason ?? "";
    }
    return {
      event,
      start: (source = "startup", now?: Date) => event("SessionStart", { source }, now),
      prompt: (prompt: string) => event("UserPromptSubmit", { prompt }),
      tool: (name: string, path?: string) => event("PostToolUse", { tool_name: name, tool_input: { file_path: path } }),
      stop: (fields?: object) => event("Stop", fields),
    };
  }

  function configure(settings: object): void {
    machine.write({ ".cabecao.json": JSON.stringify({ ...JSON.parse(machine.read(".cabecao.json")), ...settings }) });
  }

  /** All that the hooks have written down. */
  function stored(): string {
    const folders = [...Deno.readDirSync(`${brain.stateDir}/hooks`)].map(({ name }) => `.cabecao/hooks/${name}`);
    const paths = folders.flatMap((folder) =>
      [...Deno.readDirSync(`${brain.root}/${folder}`)].map(({ name }) => `${folder}/${name}`)
    );
    return paths.map((path) => machine.read(path)).join("\n");
  }

  return { ...opened, project, counts, send, session, configure, stored };
}
