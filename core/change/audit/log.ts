import { encode, readText, statOf, unlessMissing } from "../../base/files.ts";
import { toProblem } from "../../base/problem.ts";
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
const KEPT_FILES = 4;

const fileOf = (brain: Brain, age: number): string => `${brain.stateDir}/audit${age === 0 ? "" : `.${age}`}.jsonl`;

/** Who gets each entry besides the file. */
export const auditListeners: Set<(entry: AuditEntry, brain: Brain) => void> = new Set();

function rotate(brain: Brain): void {
  using full = unlessMissing(() => Deno.openSync(fileOf(brain, 0), { write: true }));
  // Another process may be rotating it, or may just have.
  if (!full || !full.tryLockSync(true) || (statOf(fileOf(brain, 0))?.size ?? 0) < ROTATE_BYTES) return;
  for (let age = KEPT_FILES - 1; age > 0; age--) {
    unlessMissing(() => Deno.renameSync(fileOf(brain, age - 1), fileOf(brain, age)));
  }
}

export function recordAudit({ brain, caller }: Context, facts: Omit<AuditEntry, "time" | "actor" | "user">): void {
  const actor = caller.kind === "user" ? "user" : `agent:${caller.client}`;
  const entry: AuditEntry = { time: brain.now().toISOString(), actor, user: caller.remoteUser, ...facts };
  for (const listener of auditListeners) listener(entry, brain);
  try {
    const file = fileOf(brain, 0);
    if ((statOf(file)?.size ?? 0) >= ROTATE_BYTES) rotate(brain);
    Deno.writeFileSync(file, encode(JSON.stringify(entry) + "\n"), { append: true, mode: 0o600 });
  } catch {
    // On a full or read-only disk, a read still works and a write that was committed is still reported as such.
  }
}

/** What a failed call named may be a title, or hold a secret. It is logged only when it is a plain path. */
async function loggablePath({ root }: Brain, input: object): Promise<string | undefined> {
  const { path, from, id } = input as Record<string, unknown>;
  const named = path ?? from ?? id;
  if (typeof named !== "string" || named.length > 300 || !/\.md$|^[./]/i.test(named)) return undefined;
  const scanner = await (await import("../../formats/secrets/mod.ts")).loadScanner(root).catch(() => undefined);
  return scanner?.scan(named, { honourAllow: false }).length === 0 ? named : undefined;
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
    const { path, note, status, op, approval } = result as Record<string, string | null> & { note?: { path: string } };
    recordAudit(context, {
      tool,
      path: path ?? note?.path ??
        (status === "confirmation_required" ? await loggablePath(context.brain, input) : undefined),
      bytes: encode(JSON.stringify([input, result])).length,
      duration_ms: elapsed(),
      outcome: typeof status === "string" ? status : "ok",
      op: op ?? undefined,
      approval: approval ?? undefined,
    });
    return result;
  } catch (error) {
    const { code } = toProblem(error);
    const path = await loggablePath(context.brain, input);
    const bytes = Object.values(input).reduce((sum, value) => sum + (typeof value === "string" ? value.length : 0), 0);
    recordAudit(context, { tool, path, bytes, duration_ms: elapsed(), outcome: "refused", refusal: code });
    throw error;
  }
}

/** Oldest first. A line that a crash cut short is passed over. */
export function readAudit(brain: Brain, since?: Date): AuditEntry[] {
  const ages = Array.from({ length: KEPT_FILES }, (_, at) => KEPT_FILES - 1 - at);
  const from = since?.toISOString() ?? "";
  return ages.flatMap((age) => readText(fileOf(brain, age))?.split("\n") ?? []).flatMap((line): AuditEntry[] => {
    try {
      const entry: AuditEntry = JSON.parse(line);
      return entry.time >= from ? [entry] : [];
    } catch {
      return [];
    }
  });
}
