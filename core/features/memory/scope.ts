// Which project a call is about.
import type { Caller, Project } from "../../change/caller.ts";
import { foldName } from "../../formats/notes/names.ts";
import type { NoteIndex } from "../../store/index/mod.ts";

export interface Workplace {
  /** Absent when the call named none, and so means all. */
  scope?: string;
  /** Other spellings and earlier names of it, under which the brain has notes. */
  otherScopes: string[];
  /** Present when the scope is that of the folder that the caller works in. */
  project?: Project;
}

/** `map_viewer` and `Map-Viewer` are one project. */
function scopeKey(scope: string): string {
  return foldName(scope).replace(/[-_. ]+/g, "-");
}

function scopesOf({ name, otherNames }: Project): string[] {
  return [name, ...otherNames].map((one) => `project:${one}`);
}

/** With no project, only what is global counts: another project's memories would mislead. */
export function workplaceOf(index: NoteIndex, project: Project | undefined): Workplace {
  return project ? { ...withOtherScopes(index, scopesOf(project)), project } : { scope: "global", otherScopes: [] };
}

function withOtherScopes(index: NoteIndex, names: string[]): Workplace {
  const [scope] = names;
  const keys = new Set(names.map(scopeKey));
  return { scope, otherScopes: index.scopes().filter((known) => known !== scope && keys.has(scopeKey(known))) };
}

/** `named` is the call's own scope. Without one, the connection's default counts. */
export async function findWorkplace(index: NoteIndex, caller: Caller, named: string | undefined): Promise<Workplace> {
  const scope = named ?? caller.defaultScope;
  if (scope === undefined || scope === "global") return { scope, otherScopes: [] };
  const project = [scope, caller.defaultScope].includes("auto") ? await caller.findProject?.() : undefined;
  const namesProject = project && scopesOf(project).map(scopeKey).includes(scopeKey(scope));
  if (scope === "auto" || namesProject) return workplaceOf(index, project);
  return withOtherScopes(index, [scope]);
}

/** Whether a note is in this very scope. One that has none is global. */
export function isInScope(note: { scope?: string }, { scope = "global", otherScopes }: Workplace): boolean {
  return [scope, ...otherScopes].map(foldName).includes(foldName(note.scope ?? "global"));
}

export function isProjectScope(scope: string | undefined): boolean {
  return scope?.startsWith("project:") ?? false;
}
