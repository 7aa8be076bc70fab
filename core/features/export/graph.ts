// The part of a brain that an export may show.
import { ignoredAmong } from "../../base/git/ignored.ts";
import { Problem } from "../../base/problem.ts";
import { type NoteType, RELATIONS } from "../../formats/notes/mod.ts";
import { kindOf } from "../../formats/paths/layout.ts";
import { loadScanner } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { locate } from "../../store/brain/paths.ts";
import type { NoteIndex, NoteRow } from "../../store/index/mod.ts";

export type OnProgress = (label: string, done?: number, total?: number) => void;

export interface Selection {
  folder?: string;
  scope?: string;
  includePrivate: boolean;
}

export interface GraphNote extends NoteRow {
  kind?: NoteType;
  predicate?: string;
}

/** Between two places in `notes`. A plain link has no label. */
export interface GraphLink {
  from: number;
  to: number;
  label?: string;
}

export interface Graph {
  notes: GraphNote[];
  links: GraphLink[];
  /** How many notes were left out, and why. */
  withheld: { private: number; secret: number };
}

/** The properties whose links mean more than "see also", besides the brain's relations. */
const LABELS = ["supersedes", "superseded_by", "sources", "subject", "object"];

/**
 * A note that could not be read may say that it is private. The name of one that git ignores must not reach the remote
 * in an export that sync commits. A fact's title names the notes that it is about.
 */
async function privatePaths(
  { git }: Brain,
  index: NoteIndex,
  sides: Map<string, (string | undefined)[]>,
): Promise<Set<string>> {
  const rows = index.notes({ includeArchived: true });
  const own = new Set([
    ...rows.filter((row) => row.private).map(({ path }) => path),
    ...await ignoredAmong(git, rows.map(({ path }) => path)),
    ...index.problems().map(({ path }) => path),
  ]);
  const about = [...sides].filter(([, paths]) => paths.some((path) => path && own.has(path)));
  return own.union(new Set(about.map(([path]) => path)));
}

/** The rows whose names hold no secret. Nearly all are clean, so they are scanned by halves. */
function withoutSecrets(rows: NoteRow[], holdsOne: (text: string) => boolean): NoteRow[] {
  const text = rows.map(({ path, title, scope = "", origin }) => [path, title, scope, origin].join("\n\n"));
  if (!holdsOne(text.join("\n\n"))) return rows;
  if (rows.length === 1) return [];
  return [rows.slice(0, rows.length >> 1), rows.slice(rows.length >> 1)].flatMap((half) =>
    withoutSecrets(half, holdsOne)
  );
}

/** Undefined for the whole brain. */
function folderNamed({ root }: Brain, folder = ""): string | undefined {
  const named = folder.replace(/^\.(\/|$)|(?<=.)\/$/g, "");
  if (named === "") return undefined;
  const { path, kind } = locate(root, named);
  if (kind === "folder") return path;
  throw new Problem("not_found", `The brain has no folder ${folder}.`, "Name one from the brain's root, such as wiki.");
}

export async function readGraph(brain: Brain, selection: Selection, onProgress: OnProgress): Promise<Graph> {
  const folder = folderNamed(brain, selection.folder);
  const [index, scanner] = await Promise.all([brain.index(), loadScanner(brain.root)]);
  const facts = new Map(index.facts({}).map(({ row, fact }) => [row.path, fact]));
  const sides = new Map(
    [...facts].map(([path, { subject, object }]) => [path, [subject, object].map((side) => index.entity(side, path))]),
  );
  const hidden = selection.includePrivate ? new Set() : await privatePaths(brain, index, sides);
  const chosen = index.notes({ folder, scope: selection.scope }).sort((a, b) => a.path < b.path ? -1 : 1);
  const open = chosen.filter(({ path }) => !hidden.has(path));
  const rows = withoutSecrets(open, (text) => scanner.scan(text, { honourAllow: false }).length > 0);

  const places = new Map(rows.map(({ path }, at) => [path, at]));
  const labels = new Set([...LABELS, ...RELATIONS, ...brain.config.relations]);
  const links = new Map<string, GraphLink>();
  for (const [at, { path }] of rows.entries()) {
    onProgress("Following links", at, rows.length);
    const [subject, object] = sides.get(path) ?? [];
    const stated = [{ path: subject, property: "subject" }, { path: object, property: "object" }];
    for (const { path: target = "", property = "" } of [...stated, ...index.outgoing(path)]) {
      const other = places.get(target);
      if (other === undefined || other === at) continue;
      // Either note may say it; the link always runs from the new one to the old.
      const link = property === "superseded_by"
        ? { from: other, to: at, label: "supersedes" }
        : { from: at, to: other, label: labels.has(property) ? property : undefined };
      links.set(`${link.from} ${link.to} ${link.label}`, link);
    }
  }
  const labelled = new Set([...links.values()].filter(({ label }) => label).map(({ from, to }) => `${from} ${to}`));
  return {
    notes: rows.map((row) => ({ ...row, kind: kindOf(row), predicate: facts.get(row.path)?.predicate })),
    links: [...links.values()].filter(({ from, to, label }) => label || !labelled.has(`${from} ${to}`)),
    withheld: { private: chosen.length - open.length, secret: open.length - rows.length },
  };
}
