// What a release answered about the brain that it wrote. Each question is kept, so that a later one can be asked it.
import { isObject, type Json, type JsonObject, listAt, textAt, valueAt } from "./json.ts";
import type { Machine } from "./machine.ts";
import { McpClient } from "./mcp_client.ts";
import { BY_HAND, HIDDEN, LINT_RULE, SCANNER_RULE, SHOP, TEA } from "./write_brain.ts";

/** A tool's call, or a command of the user's with the keys to press. */
export type Question = { tool: string; input: JsonObject } | { command: string[]; keys?: string };

export interface Answer {
  question: Question;
  /** The part of the reply that must stay. */
  reply: Json;
  /** True when the reply's lists are ranked: they must hold these items, in any place and among any others. */
  ranked?: boolean;
}

export interface Manifest {
  /** The commit before the first operation. */
  start: string;
  /** Newest first. */
  operations: { op: string; commit: string; summary: string }[];
  answers: Answer[];
}

/** Wording, and what changes with the calendar. */
const UNSTABLE = ["data_notice", "next_step", "fix", "summary", "validity"];
const SEARCHES = ["sencha", "tapioca", "Loja", "catechins", "citric"];

export async function ask(machine: Machine, client: McpClient, question: Question): Promise<Json> {
  if ("tool" in question) return await client.call(question.tool, question.input);
  const { json } = await machine.asUser(question.command, question.keys);
  return json.data ?? json;
}

function stablePart(value: Json): Json {
  if (Array.isArray(value)) return value.map(stablePart);
  if (!isObject(value)) return value;
  const kept = Object.entries(value).filter(([key]) => !UNSTABLE.includes(key));
  return Object.fromEntries(kept.map(([key, inner]) => [key, stablePart(inner)]));
}

function pick(value: Json, ...keys: string[]): JsonObject {
  return Object.fromEntries(keys.map((key) => [key, valueAt(value, key) ?? null]));
}

function pickFromList(reply: Json, list: string, ...keys: string[]): JsonObject {
  return { [list]: listAt(reply, list).map((item) => pick(item, ...keys)) };
}

async function recordAnswers(machine: Machine, client: McpClient): Promise<Answer[]> {
  const answers: Answer[] = [];
  async function keep(question: Question, part: (reply: Json) => Json, ranked?: boolean): Promise<void> {
    const reply = await ask(machine, client, question);
    if (valueAt(reply, "error")) throw new Error(`${JSON.stringify(question)} failed: ${JSON.stringify(reply)}`);
    answers.push({ question, reply: part(reply), ranked });
  }

  const notes = await machine.git("ls-files", "-z", "wiki/*.md", "memory/*.md", "raw/*.md", `:!${HIDDEN}`);
  for (const path of notes.split("\0").filter(Boolean)) {
    const parts = ["note", "content_hash", "frontmatter", "headings", "outgoing_links"];
    await keep({ tool: "read", input: { path } }, (reply) => stablePart(pick(reply, ...parts)));
  }
  for (const query of SEARCHES) {
    // Each word is in one note, which is the first hit.
    const firstHit = (reply: Json): Json => ({ hits: [pick(listAt(reply, "hits")[0], "path", "id", "trust")] });
    await keep({ tool: "search", input: { query } }, firstHit, true);
  }
  await keep({ command: ["read", HIDDEN] }, (reply) => pick(reply, "content_hash"));
  await keep({ tool: "search", input: { query: "knee" } }, (reply) => pick(reply, "hits"));
  await keep({ command: ["hide"] }, stablePart);
  await keep({ tool: "list", input: { tasks: "all" } }, (reply) => pickFromList(reply, "tasks", "path", "text", "due"));
  const gotchas = (reply: Json): JsonObject => pickFromList(reply, "gotchas", "path", "content");
  await keep({ tool: "recall", input: { files: ["src/cart/total.ts"] } }, gotchas, true);
  // The handoff is left out, because it expires.
  await keep({ tool: "recall", input: { task: "staging on Sunday", scope: "project:shop" } }, (reply) => ({
    ...pickFromList(reply, "rules", "path", "content"),
    ...pickFromList(reply, "preferences", "path", "content"),
    ...gotchas(reply),
  }), true);
  for (const as_of of ["2021-01-01", "2024-01-01"]) {
    // On a fixed date validity is stable too.
    await keep({ tool: "facts", input: { subject: "shop", as_of } }, (reply) => pick(reply, "facts"));
  }
  await keep({ tool: "history", input: { limit: 100 } }, stablePart);
  await keep({ tool: "history", input: { path: SHOP } }, stablePart);
  for (const path of [TEA, BY_HAND]) await keep({ command: ["blame", path] }, stablePart);

  const findings = (reply: Json): Json => pickFromList(reply, "findings", "rule", "severity", "path", "message");
  await keep({ tool: "lint", input: { rules: [LINT_RULE] } }, findings);
  await keep({ command: ["rules", "test", LINT_RULE, SCANNER_RULE] }, stablePart);
  await keep({ command: ["mode"] }, stablePart);
  await keep({ command: ["review"], keys: "q" }, stablePart);
  const calls = (reply: Json): Json => pickFromList(reply, "entries", "time", "actor", "tool", "outcome");
  await keep({ command: ["audit", "--limit", "1000"] }, calls, true);
  return answers;
}

export async function recordManifest(machine: Machine): Promise<Manifest> {
  await using client = await McpClient.connect(machine);
  const entries = listAt(await client.call("history", { limit: 100 }), "entries");
  const operations = entries
    .filter((entry) => valueAt(entry, "op"))
    .map((entry) => ({ op: textAt(entry, "op"), commit: textAt(entry, "commit"), summary: textAt(entry, "summary") }));
  const start = await machine.git("rev-parse", `${operations[operations.length - 1].commit}^`);
  return { start, operations, answers: await recordAnswers(machine, client) };
}
