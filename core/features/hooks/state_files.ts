// The hooks' small files in `.cabecao/hooks/`. The launcher uses this too, so it imports little.
import { namesIn, readText, removeAll, statOf } from "../../base/files.ts";
import { isMapping, parseJson } from "../../base/json.ts";
import { Problem } from "../../base/problem.ts";

export type StateFolder = "sessions" | "handoffs" | "projects" | "runs";

export const KEPT_MS = 7 * 86_400_000;

export function folderIn(stateDir: string, name: StateFolder): string {
  return `${stateDir}/hooks/${name}`;
}

/** Makes the folder if need be. A link there could lead a prompt's words into the work tree, or out of the brain. */
export function writableFolder(stateDir: string, name: StateFolder): string {
  const folder = folderIn(stateDir, name);
  for (const step of [`${stateDir}/hooks`, folder]) {
    const info = statOf(step);
    if (!info) Deno.mkdirSync(step, { recursive: true, mode: 0o700 });
    else if (!info.isDirectory) throw new Problem("unsafe_path", `${step} is not a folder.`, "Delete it.");
  }
  return folder;
}

/** Undefined when the file is missing or damaged. Nothing is lost that matters, so the caller starts afresh. */
export function readRecord(path: string): Record<string, unknown> | undefined {
  const value = statOf(path)?.isFile ? parseJson(readText(path) ?? "") : undefined;
  return isMapping(value) ? value : undefined;
}

/** Readers see the old record or the new. It does not wait for the disk, as `replaceFile` does: a person is waiting. */
export function writeRecord(path: string, record: object): void {
  const draft = `${path}.${Deno.pid}.tmp`;
  Deno.writeTextFileSync(draft, JSON.stringify(record), { mode: 0o600 });
  Deno.renameSync(draft, path);
}

export function isExpired(path: string, now: Date): boolean {
  const written = statOf(path)?.mtime;
  return written ? now.getTime() - written.getTime() > KEPT_MS : false;
}

export function removeExpired(stateDir: string, now: Date): void {
  for (const name of ["handoffs", "sessions", "projects"] as const) {
    const folder = writableFolder(stateDir, name);
    for (const file of namesIn(folder)) {
      if (isExpired(`${folder}/${file}`, now)) removeAll(`${folder}/${file}`);
    }
  }
}

export function textOrNone(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

export function textsOf(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === "string") : [];
}
