// What every text that holds memories goes through.
import { encode } from "../../base/files.ts";
import { recordAudit } from "../../change/audit/log.ts";
import { lowTrustIn, recordInfluences } from "../../change/policy/influence.ts";
import { shortRefOf } from "../../formats/notes/short_ref.ts";
import type { MemoryRow } from "../../store/index/mod.ts";
import type { RecalledNote } from "../memory/recalled.ts";
import { recordUses } from "../memory/uses.ts";
import type { HookCall } from "./call.ts";

const MAX_FILES_NAMED = 3;

export function wasGiven({ session }: HookCall, note: { id?: string | null; path: string }): boolean {
  return session.given.includes(shortRefOf(note));
}

/** Counts as a read of these notes, as a call of `recall` would. */
export function recordGiven(call: HookCall, notes: RecalledNote[], text: string): void {
  const { brain, caller, session } = call;
  session.given.push(...notes.map(shortRefOf));
  recordUses(brain, notes);
  recordInfluences(brain, caller, session.handle, lowTrustIn(notes));
  recordAudit({ brain, caller }, { tool: "hook", bytes: encode(text).length, outcome: "ok" });
}

/** By path, the words to add to each memory that is tied to a file that is gone. */
export async function missingFileRemarks(call: HookCall, rows: MemoryRow[]): Promise<Map<string, string>> {
  const remarks = new Map<string, string>();
  const files = [...new Set(rows.flatMap((row) => row.files))];
  const project = await call.project;
  if (!project || files.length === 0) return remarks;
  const missing = await call.host.launcher.hook.missing(project.root, files);
  for (const { path, files, scope } of rows) {
    const gone = files.filter((file) => missing.includes(file)).slice(0, MAX_FILES_NAMED);
    // A global memory may be about a file that this project never had.
    const state = scope?.startsWith("project:") ? "no longer exists" : "is missing here, or no longer exists";
    if (gone.length > 0) remarks.set(path, ` (${gone.map((file) => `${file} ${state}`).join("; ")})`);
  }
  return remarks;
}
