// The audit log: a line of JSON for each call, in .cabecao/audit.jsonl.
import { encode, readText } from "../../base/files.ts";
import { Problem, toProblem } from "../../base/problem.ts";
import { rotateIfFull } from "../../base/rotate.ts";
import { warn } from "../../base/warn.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { Context } from "../context.ts";

/** One call or one outbound request. Beyond the path, nothing in it comes from a note, a query or a key. */
export interface AuditEntry {
  time: string;
  actor: string;
  user?: string;
  tool: string;
  path?: string;
  /** The size of the call's arguments and of its reply. */
  bytes?: number;
  duration_ms?: number;
  /** `ok`, `dry_run`, `confirmation_required`, `declined`, a sync's status, or `refused`. */
  outcome: string;
  op?: string;
  approval?: string;
  refusal?: string;
  host?: string;
  method?: string;
  status?: number;
}

const ROTATE_BYTES = 4 * 1024 * 1024;
const LOG_NAMES = ["audit.jsonl", "audit.1.jsonl", "audit.2.jsonl", "audit.3.jsonl"];
const MAX_LOGGED_PATH_LENGTH = 300;
const LOOKS_LIKE_PATH = /\.md$|^[./]/i;

/** The file being written, and then ever older ones. */
function logFiles({ stateDir }: Brain): string[] {
  return LOG_NAMES.map((name) => `${stateDir}/${name}`);
}

/** Who gets each entry besides the file. */
export const auditListeners: Set<(entry: AuditEntry, brain: Brain) => void> = new Set();

/** `NotFound` counts too, since the state folder cannot be made in such a brain. */
function isReadOnlyError(error: unknown): boolean {
  if (error instanceof Deno.errors.PermissionDenied || error instanceof Deno.errors.NotFound) return true;
  return error instanceof Error && "code" in error && error.code === "EROFS";
}

export function recordAudit({ brain, caller }: Context, facts: Omit<AuditEntry, "time" | "actor" | "user">): void {
  const actor = caller.kind === "user" ? "user" : `agent:${caller.client}`;
  const entry: AuditEntry = { time: brain.now().toISOString(), actor, user: caller.remoteUser, ...facts };
  for (const listener of auditListeners) listener(entry, brain);
  try {
    const files = logFiles(brain);
    rotateIfFull(files, ROTATE_BYTES);
    Deno.writeFileSync(files[0], encode(JSON.stringify(entry) + "\n"), { append: true, mode: 0o600 });
  } catch (error) {
    // The call itself is over, and must not look failed. A brain that may only be read is expected to keep no log.
    if (!isReadOnlyError(error)) warn("The audit log could not be written", error);
  }
}

/** What a failed call named may be a title, or hold a secret. It is logged only when it is a plain path. */
async function loggablePath({ root }: Brain, input: object): Promise<string | undefined> {
  const { path, from, id }: { path?: unknown; from?: unknown; id?: unknown } = input;
  const named = path ?? from ?? id;
  if (typeof named !== "string" || named.length > MAX_LOGGED_PATH_LENGTH || !LOOKS_LIKE_PATH.test(named)) return;
  const { loadScanner } = await import("../../formats/secrets/mod.ts");
  try {
    const scanner = await loadScanner(root);
    return scanner.scan(named, { honourAllow: false }).length === 0 ? named : undefined;
  } catch (error) {
    // With a broken rule nothing can be cleared. Writes and `lint` report the rule, so it needs no warning here.
    const isBrokenRule = error instanceof Problem && error.code === "invalid_rule";
    if (!isBrokenRule) warn("A path was left out of the audit log", error);
    return undefined;
  }
}

/** The fields of a reply that the log takes, where it has them. */
interface LoggedReply {
  path?: string | null;
  note?: { path: string };
  status?: unknown;
  op?: string | null;
  approval?: string | null;
}

async function pathOfReply(brain: Brain, input: object, reply: LoggedReply): Promise<string | undefined> {
  if (reply.status === "confirmation_required") return await loggablePath(brain, input);
  return reply.path ?? reply.note?.path;
}

/** A refused input may be of any size or depth, so only its top-level strings are counted. */
function textLength(input: object): number {
  const texts = Object.values(input).filter((value) => typeof value === "string");
  return texts.reduce((sum, text) => sum + text.length, 0);
}

/** Runs one call and logs it, however it ends. */
export async function audited<Result extends object>(
  context: Context,
  tool: string,
  input: object,
  run: () => Promise<Result>,
): Promise<Result> {
  const started = performance.now();
  const elapsed = (): number => Math.round(performance.now() - started);
  try {
    const result = await run();
    const reply: LoggedReply = result;
    recordAudit(context, {
      tool,
      path: await pathOfReply(context.brain, input, reply),
      bytes: encode(JSON.stringify([input, result])).length,
      duration_ms: elapsed(),
      outcome: typeof reply.status === "string" ? reply.status : "ok",
      op: reply.op ?? undefined,
      approval: reply.approval ?? undefined,
    });
    return result;
  } catch (error) {
    recordAudit(context, {
      tool,
      path: await loggablePath(context.brain, input),
      bytes: textLength(input),
      duration_ms: elapsed(),
      outcome: "refused",
      refusal: toProblem(error).code,
    });
    throw error;
  }
}

/** Undefined for an empty line, or one that a crash cut short. */
function parseEntry(line: string): AuditEntry | undefined {
  try {
    return JSON.parse(line);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** Oldest first. */
export function readAudit(brain: Brain, since?: Date): AuditEntry[] {
  const earliest = since?.toISOString() ?? "";
  const entries: AuditEntry[] = [];
  for (const file of logFiles(brain).toReversed()) {
    const lines = readText(file)?.split("\n") ?? [];
    for (const entry of lines.map(parseEntry)) {
      if (entry && entry.time >= earliest) entries.push(entry);
    }
  }
  return entries;
}
