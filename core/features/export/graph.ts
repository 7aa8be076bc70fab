// The part of a brain that an export may show.
import { Problem } from "../../base/problem.ts";
import { baseName, foldName, type NoteType, RELATIONS } from "../../formats/notes/mod.ts";
import { kindOf } from "../../formats/paths/layout.ts";
import { loadScanner, type Scanner } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { withHiddenFiles } from "../../store/brain/whole.ts";
import type { NoteIndex, NoteRow } from "../../store/index/mod.ts";
import { withheldPaths } from "./withheld.ts";

export type OnProgress = (label: string, done?: number, total?: number) => void;

export interface Selection {
  folder?: string;
  scope?: string;
  includePrivate: boolean;
}

export interface GraphNote extends NoteRow {
  kind?: NoteType;
  predicate?: string;
  aliases: string[];
}

/** `from` and `to` are indexes in `notes`. A plain link has no label. */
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
  /** The notes of the whole brain that may not be named. */
  withheldPaths: string[];
}

/** The properties whose links mean more than "see also", besides the brain's relations. */
const LABELS = ["supersedes", "superseded_by", "sources", "subject", "object"];

/** The notes that a fact's subject and object name, where they name one. */
interface FactEnds {
  subject?: string;
  object?: string;
}

/** The rows whose names hold no secret. Nearly all are clean, so they are scanned together, and halved on a find. */
function withoutSecrets(rows: GraphNote[], scanner: Scanner): GraphNote[] {
  const text = rows.flatMap(({ path, title, scope = "", origin, aliases }) => [path, title, scope, origin, ...aliases])
    .join("\n\n");
  if (scanner.scan(text, { honourAllow: false }).length === 0) return rows;
  if (rows.length === 1) return [];
  const middle = Math.floor(rows.length / 2);
  return [...withoutSecrets(rows.slice(0, middle), scanner), ...withoutSecrets(rows.slice(middle), scanner)];
}

/** The index has a note's names folded, and as they were written only in lines that also hold its tags. */
function aliasesOf(index: NoteIndex, { path, title }: NoteRow): string[] {
  const names = index.readText((reader) => {
    const number = reader.numberOf(path);
    return number === undefined ? "" : reader.texts(number).names;
  });
  const aliases = new Set(index.namesOf(path)).difference(new Set([title.trim(), baseName(path)].map(foldName)));
  return names.split("\n").filter((name) => aliases.delete(foldName(name.trim())));
}

/** Undefined for the whole brain. */
function resolveFolder(brain: Brain, folder = ""): string | undefined {
  const trimmed = folder.replace(/^\.(\/|$)|(?<=.)\/$/g, "");
  if (trimmed === "") return undefined;
  const { path, kind } = brain.locate(trimmed);
  if (kind === "folder") return path;
  throw new Problem("not_found", `The brain has no folder ${folder}.`, "Name one from the brain's root, such as wiki.");
}

/** The distinct links between `rows`. A link gets its property as a label when that is among `labels`. */
function linksBetween(
  rows: NoteRow[],
  index: NoteIndex,
  factEnds: Map<string, FactEnds>,
  labels: Set<string>,
  onProgress: OnProgress,
): GraphLink[] {
  const indexes = new Map(rows.map(({ path }, at) => [path, at]));
  const links = new Map<string, GraphLink>();
  for (const [at, { path }] of rows.entries()) {
    onProgress("Following links", at, rows.length);
    const { subject, object } = factEnds.get(path) ?? {};
    const factLinks = [{ path: subject, property: "subject" }, { path: object, property: "object" }];
    for (const { path: target = "", property = "" } of [...factLinks, ...index.outgoing(path)]) {
      const other = indexes.get(target);
      if (other === undefined || other === at) continue;
      // Either note may record a supersession; the link always runs from the new one to the old.
      const link = property === "superseded_by"
        ? { from: other, to: at, label: "supersedes" }
        : { from: at, to: other, label: labels.has(property) ? property : undefined };
      links.set(`${link.from} ${link.to} ${link.label}`, link);
    }
  }
  return [...links.values()];
}

/** A plain link adds nothing beside a labelled one between the same notes. */
function withoutRedundant(links: GraphLink[]): GraphLink[] {
  const labelled = new Set(links.filter(({ label }) => label).map(({ from, to }) => `${from} ${to}`));
  return links.filter(({ from, to, label }) => label || !labelled.has(`${from} ${to}`));
}

function factEndsIn(index: NoteIndex): Map<string, FactEnds> {
  const factEnds = new Map<string, FactEnds>();
  for (const { row: { path }, fact } of index.facts({})) {
    factEnds.set(path, { subject: index.entity(fact.subject, path), object: index.entity(fact.object, path) });
  }
  return factEnds;
}

/** A fact about a private note stays out even when that note is hidden. */
async function privateAmongAll(whole: Brain): Promise<Set<string>> {
  const index = await whole.index();
  return await withheldPaths(whole, index);
}

export async function readGraph(brain: Brain, selection: Selection, onProgress: OnProgress): Promise<Graph> {
  const folder = resolveFolder(brain, selection.folder);
  const [index, scanner] = await Promise.all([brain.index(), loadScanner(brain.root)]);
  const facts = new Map(index.facts({}).map(({ row, fact }) => [row.path, fact]));
  const factEnds = factEndsIn(index);

  const hidden = selection.includePrivate ? new Set<string>() : await privateAmongAll(withHiddenFiles(brain));
  const selected = index.notes({ folder, scope: selection.scope }).sort((a, b) => a.path < b.path ? -1 : 1);
  const visible = selected.filter(({ path }) => !hidden.has(path));
  const described = visible.map((row) => (
    { ...row, kind: kindOf(row), predicate: facts.get(row.path)?.predicate, aliases: aliasesOf(index, row) }
  ));
  const rows = withoutSecrets(described, scanner);

  const labels = new Set([...LABELS, ...RELATIONS, ...brain.config.relations]);
  return {
    notes: rows,
    links: withoutRedundant(linksBetween(rows, index, factEnds, labels, onProgress)),
    withheld: { private: selected.length - visible.length, secret: visible.length - rows.length },
    withheldPaths: [...hidden],
  };
}
