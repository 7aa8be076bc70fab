// Mends the findings that have one right answer. It gives the changes, and writes nothing.
import { encode } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import { withTargets } from "../../change/edit/rearrangement.ts";
import { type Change, edit } from "../../change/plan.ts";
import type { Link, Note } from "../../formats/notes/mod.ts";
import { LinkRow } from "./_link_rows.ts";
import { MovedFiles } from "./_moved_files.ts";
import { findHits, type LintOptions, type LintTarget } from "./mod.ts";

export interface Fix {
  rule: string;
  path: string;
  line: number;
  /** The link's target, as it was and as it will be. */
  from: string;
  to: string;
}

export interface FileFix {
  change: Change;
  fixes: Fix[];
}

function tryToRetarget(note: Note, targets: Map<Link, string>): string | undefined {
  try {
    return withTargets(note, (link) => targets.get(link));
  } catch (error) {
    // No link can spell the file's name. The finding stays in the report.
    if (error instanceof Problem && error.code === "invalid_path") return undefined;
    throw error;
  }
}

/** Only what the same options would report is mended. */
export async function findFixes(target: LintTarget, options: LintOptions): Promise<FileFix[]> {
  const { vault, hits, describer } = await findHits(target, options, true);
  const broken = hits.flatMap(({ id, row }) => row instanceof LinkRow && !row.to ? [{ id, row }] : []);
  if (broken.length === 0) return [];
  const moved = new MovedFiles(vault.resolver, await target.renames?.() ?? []);

  const fileFixes: FileFix[] = [];
  for (const [{ parsed: note, live }, found] of Map.groupBy(broken, ({ row }) => row.from)) {
    if (!live) continue;
    const targets = new Map<Link, string>();
    const fixes: Fix[] = [];
    for (const { id, row: { link } } of found) {
      const newTarget = moved.newTargetOf(link, note.path);
      if (newTarget === undefined || targets.has(link)) continue;
      targets.set(link, newTarget);
      const [path, from, to] = [note.path, link.target, newTarget].map((text) => describer.redactText(text));
      fixes.push({ rule: id, path, line: link.line, from, to });
    }
    const text = targets.size > 0 ? tryToRetarget(note, targets) : undefined;
    if (text === undefined) continue;
    const change = { ...edit({ path: note.path, bytes: encode(note.text) }, text), verbatim: true };
    fileFixes.push({ change, fixes });
  }
  return fileFixes;
}
