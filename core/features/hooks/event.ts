// What a client sends to a hook, in the same terms for every client.
import { isMapping, parseJson, toList } from "../../base/json.ts";
import { Problem } from "../../base/problem.ts";
import { wordsOf } from "../../base/shell.ts";
import type { HookRule, Moment } from "./schema.ts";

type Table = Record<string, unknown>;

export interface HookEvent {
  /** The client's name for it. */
  name: string;
  moment: Moment;
  session?: string;
  folder?: string;
  /** At a start: why, such as `resume` or `compact`. */
  source?: string;
  /** What the user wrote. */
  prompt: string;
  /** At a stop: a hook is what made the agent take this turn. */
  continued: boolean;
  tool?: ToolUse;
}

export interface ToolUse {
  /** A shell's command may name files among other words. `save` is one of cabecao's own tools. */
  kind: "read" | "edit" | "shell" | "save" | "other";
  paths: string[];
}

const USUAL_FIELDS = { session: ["session_id"], folder: ["cwd"], continued: ["stop_hook_active"] };
const SAVING_TOOL = /cabecao[\W_]{1,2}(remember|handoff_save)$/;
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
const MAX_PATHS = 100;
const MAX_PATH_LENGTH = 1_000;
const MAX_COMMAND_LENGTH = 4_000;

/** The first of these keys that holds text, or a list that starts with text. */
function textAt(table: Table, keys: string[]): string | undefined {
  return keys.map((key) => toList(table[key])[0]).find((value) => typeof value === "string" && value !== "")
    ?.toString();
}

/** Gemini puts what the start hook gave before the first prompt. */
function withoutHookContext(prompt: string): string {
  const closing = "</hook_context>";
  const end = prompt.startsWith("<hook_context>") ? prompt.indexOf(closing) : -1;
  return end < 0 ? prompt.trim() : prompt.slice(end + closing.length).trim();
}

function toolUse({ tools, paths = [] }: HookRule, sent: Table): ToolUse {
  const name = textAt(sent, ["tool_name"]) ?? "";
  // Some clients send the input as JSON in a string.
  const given = typeof sent.tool_input === "string" ? parseJson(sent.tool_input) ?? sent.tool_input : sent.tool_input;
  const input = isMapping(given) ? given : { command: given };
  const command = toList(input.command).filter((part) => typeof part === "string").join(" ");
  const named = toList(textAt(input, paths));
  const patched = (): string[] => [...command.matchAll(PATCHED_FILE)].map(([, path]) => path.trim());
  if (SAVING_TOOL.test(name)) return { kind: "save", paths: [] };
  if (tools.read?.includes(name)) return { kind: "read", paths: named };
  if (tools.edit?.includes(name) || tools.patch?.includes(name)) {
    return { kind: "edit", paths: [...named, ...patched()] };
  }
  if (tools.shell?.includes(name)) return { kind: "shell", paths: wordsOf(command.slice(0, MAX_COMMAND_LENGTH)) };
  return { kind: "other", paths: [] };
}

function toolOf(rule: HookRule, moment: Moment, sent: Table): ToolUse | undefined {
  if (moment !== "tool" && moment !== "edited") return undefined;
  const { kind, paths }: ToolUse = moment === "tool"
    ? toolUse(rule, sent)
    : { kind: "edit", paths: toList(textAt(sent, rule.paths ?? [])) };
  const usable = paths.filter((path) => path !== "" && path.length <= MAX_PATH_LENGTH && !/\p{Cc}/u.test(path));
  return { kind, paths: [...new Set(usable)].slice(0, MAX_PATHS) };
}

/** Undefined for an event that the hooks have no use for. */
export function parseEvent(rule: HookRule, sent: unknown): HookEvent | undefined {
  if (!isMapping(sent) || typeof sent.hook_event_name !== "string") {
    const next = "The client sends it. See the manual's page on hooks.";
    throw new Problem("invalid_argument", "The event on stdin is not a JSON object with a hook_event_name.", next);
  }
  const name = sent.hook_event_name;
  if (!Object.hasOwn(rule.events, name)) return undefined;
  const { moment, only = {} } = rule.events[name];
  if (Object.entries(only).some(([key, value]) => sent[key] !== value)) return undefined;
  const fields = { ...USUAL_FIELDS, ...rule.fields };
  return {
    name,
    moment,
    session: textAt(sent, fields.session),
    folder: textAt(sent, fields.folder),
    source: textAt(sent, ["source"]),
    prompt: withoutHookContext(textAt(sent, ["prompt"]) ?? ""),
    continued: fields.continued.some((key) => Boolean(sent[key])),
    tool: toolOf(rule, moment, sent),
  };
}
