// What `select` can name. A rule that needs to know something new gets a field here, never a case in the evaluator.
import { dangerousCommands, suspectedInjections } from "../../formats/hazards/mod.ts";
import {
  baseName,
  conflictOf,
  foldName,
  lineCounter,
  type Link,
  portabilityProblem,
  wikilinkTarget,
} from "../../formats/notes/mod.ts";
import { hashOf } from "./_hash.ts";
import { findMentions } from "./_mentions.ts";
import { weightOf } from "./_names_in_prose.ts";
import { NOTE_FIELDS, type NoteRow } from "./_note_row.ts";
import { fileNames, suggester } from "./_suggest.ts";
import type { Vault } from "./_vault.ts";

export interface Row {
  path: string;
  line?: number;
  column?: number;
  /** Tells rows of one file apart without their line, for baselines. */
  identity?: string;
}

type PlainRow = Row & Record<string, unknown>;

export interface RowRequest {
  vault: Vault;
  /** The notes worth making rows from: those that the rule's conditions on the owner do not rule out. */
  notes: NoteRow[];
  /** For a file that could not be looked at. */
  skip(path: string, reason: string): void;
}

export interface RowKind {
  fields: string[];
  /** The field that holds the note which a row lies in. */
  owner?: "note" | "from";
  needsHistory?: boolean;
  rows(request: RowRequest): Iterable<Row>;
}

function fields(own: string, ...notes: string[]): string[] {
  return [...own.split(" "), ...notes.flatMap((name) => [name, ...NOTE_FIELDS.map((field) => `${name}.${field}`)])];
}

function columnOf(text: string, offset: number): number {
  // Looking back no further keeps a line of many links linear.
  const from = Math.max(0, offset - 2000);
  const lineStart = from + text.slice(from, offset).lastIndexOf("\n") + 1;
  return lineStart === from && from > 0 ? 1 : offset - lineStart + Number(lineStart > 0 || text[0] !== "\ufeff");
}

class LinkRow implements Row {
  readonly path: string;
  readonly line: number;
  readonly target: string;
  readonly anchor?: string;
  readonly syntax: string;
  readonly embed: boolean;
  readonly property?: string;

  constructor(
    readonly from: NoteRow,
    readonly to: NoteRow | { path: string } | undefined,
    private readonly link: Link,
    private readonly suggest: (row: LinkRow) => string | undefined,
  ) {
    this.path = from.path;
    ({ line: this.line, target: this.target, anchor: this.anchor, syntax: this.syntax, embed: this.embed } = link);
    this.property = link.property;
  }

  get text(): string {
    return this.anchor ? `${this.target}#${this.anchor}` : this.target;
  }

  get identity(): string {
    return this.text;
  }

  get column(): number {
    return columnOf(this.from.parsed.text, this.link.start);
  }

  /** Absent where there is nothing to look for, or nowhere: a PDF's `#page=2` is not ours to judge. */
  get anchor_found(): boolean | undefined {
    return this.anchor && this.to && "parsed" in this.to ? this.to.hasAnchor(this.anchor) : undefined;
  }

  get placeholder(): boolean {
    return /\{\{.*\}\}|<%|\$\{/.test(this.text);
  }

  get suggestion(): string | undefined {
    return this.suggest(this);
  }
}

function linkSuggester(vault: Vault): (row: LinkRow) => string | undefined {
  const byHeading = new Map<NoteRow, (written: string) => string | undefined>();
  let byName: ((written: string) => string | undefined) | undefined;
  return ({ to, target, anchor, path }) => {
    if (to && "parsed" in to && anchor) {
      return byHeading.getOrInsertComputed(to, () => suggester(to.headings.map((text) => [text, text])))(anchor);
    }
    byName ??= suggester([
      ...fileNames(vault.files.map((file) => file.path)),
      ...vault.byName.entries().map(([name, [note]]): [string, string] => [name, note.path]),
    ]);
    const found = to ? undefined : byName(target) ?? byName(baseName(target));
    return found === path ? undefined : found;
  };
}

function* linkRows({ vault, notes }: RowRequest): Generator<Row> {
  const suggest = linkSuggester(vault);
  for (const from of notes) {
    for (const [n, path] of vault.destinations(from).entries()) {
      const to = path === undefined ? undefined : vault.notes.get(path) ?? { path };
      yield new LinkRow(from, to, from.parsed.links[n], suggest);
    }
  }
}

function* mentionRows({ vault, notes }: RowRequest): Generator<PlainRow> {
  const mentions = findMentions(vault);
  for (const from of notes) {
    const linked = vault.linkedFrom(from);
    const lineOf = lineCounter(from.parsed.text);
    for (const { to, text, offset, words, tally } of mentions.get(from)!) {
      yield {
        from,
        to,
        text,
        path: from.path,
        line: lineOf(offset),
        column: columnOf(from.parsed.text, offset),
        identity: to.path,
        linked: linked.has(to.path),
        letters: weightOf(text),
        words,
        proper: text !== text.toLowerCase() &&
          (text === to.name || text === to.parsed.title || to.parsed.aliases.includes(text)),
        mentioned_in: tally.notes,
      };
    }
  }
}

function* factRows({ vault, notes }: RowRequest): Generator<PlainRow> {
  for (const note of notes) {
    const { fact, scope = "global" } = note.parsed;
    if (!fact) continue;
    const [subject, object] = [fact.subject, fact.object].map((value) => {
      const target = wikilinkTarget(value) ?? value;
      const path = vault.resolver.resolve({ target, syntax: "wiki" }, note.path) ??
        vault.byName.get(foldName(target))?.[0].path;
      return path?.replace(/\.md$/i, "") ?? target;
    });
    const predicate = fact.predicate.replace(/[\s-]+/g, "_");
    yield { note, path: note.path, subject, predicate, object, scope, validity: note.validity };
  }
}

function* fileRows({ vault }: RowRequest): Generator<PlainRow> {
  const spellings = new Map<string, string>();
  const reported = new Set<string>();
  for (const { path, unreadable } of vault.files) {
    let unportable = portabilityProblem(path);
    for (const { index } of `${path}/`.matchAll(/\//g)) {
      const part = path.slice(0, index);
      const first = spellings.getOrInsert(foldName(part), part);
      // A folder is reported at its first file alone.
      if (first === part || reported.has(part)) continue;
      reported.add(part);
      unportable ??= `macOS and Windows take ${part} and ${first} for the same name`;
    }
    const name = path.slice(path.lastIndexOf("/") + 1);
    yield { path, name, note: vault.notes.get(path), conflict_of: conflictOf(path), unportable, unreadable };
  }
}

function* secretRows({ vault, skip }: RowRequest): Generator<PlainRow> {
  const { scanner } = vault.source;
  // One pass over all names costs far less than one for each, and nearly always finds nothing.
  const inNames = scanner.scan(vault.files.map(({ path }) => path).join("\n"), { honourAllow: false }).length > 0;
  for (const { path, text, bytes, unreadable } of vault.files) {
    for (const { rule } of inNames ? scanner.scan(path, { honourAllow: false }) : []) {
      yield { note: vault.notes.get(path), path, rule, in: "name", identity: `${rule} name` };
    }
    let finds;
    if (text !== undefined) {
      finds = vault.secretsIn(path, text).length > 0 ? scanner.scan(text, { honourAllow: true }) : [];
    } else {
      try {
        finds = bytes ? scanner.scanBytes(bytes(), { honourAllow: true }) : [];
      } catch {
        skip(path, `${path} was not scanned: ${unreadable}.`);
        continue;
      }
    }
    for (const { rule, line, column, start, end } of finds) {
      // One byte of a hash tells a new secret from a baselined one nearly always, and cannot confirm a guess.
      const identity = rule + hashOf(text?.slice(start, end) ?? "").slice(0, 2);
      yield { note: vault.notes.get(path), path, line, column, rule, identity };
    }
  }
}

function rowsInNotes(own: string, rowsOf: (note: NoteRow) => (Omit<Row, "path"> & Record<string, unknown>)[]): RowKind {
  return {
    fields: fields(`path line ${own}`, "note"),
    owner: "note",
    *rows({ notes }: RowRequest): Generator<PlainRow> {
      for (const note of notes) for (const row of rowsOf(note)) yield { ...row, note, path: note.path };
    },
  };
}

function hazardRows(find: typeof dangerousCommands): RowKind {
  return rowsInNotes("rule description", ({ parsed }) =>
    find(parsed.text).map(({ rule, message, line }) => (
      { rule, line, description: message[0].toLowerCase() + message.slice(1), identity: rule }
    )));
}

export const ROW_KINDS = {
  notes: { fields: NOTE_FIELDS, rows: ({ notes }) => notes },
  files: { fields: fields("path name conflict_of unportable unreadable", "note"), rows: fileRows },
  links: {
    fields: fields(
      "path line text target anchor anchor_found syntax embed property placeholder suggestion",
      "from",
      "to",
    ),
    owner: "from",
    rows: linkRows,
  },
  mentions: {
    fields: fields("path line text linked letters words proper mentioned_in", "from", "to"),
    owner: "from",
    rows: mentionRows,
  },
  facts: { fields: fields("path subject predicate object scope validity", "note"), owner: "note", rows: factRows },
  problems: rowsInNotes(
    "kind text",
    ({ parsed }) =>
      parsed.problems.map(({ kind, message, line }) => ({
        kind,
        text: message,
        line,
        identity: message.split("`")[1],
      })),
  ),
  headings: rowsInNotes(
    "level text",
    ({ parsed }) => parsed.headings.map(({ level, text, line }) => ({ level, text, line, identity: text })),
  ),
  lines: rowsInNotes("text length", ({ parsed }) => {
    const first = lineCounter(parsed.text)(parsed.bodyStart);
    const lines = parsed.body === "" ? [] : parsed.body.replace(/\r?\n$/, "").normalize().split(/\r?\n/);
    return lines.map((text, n) => ({ text, length: text.length, line: first + n, identity: text }));
  }),
  secrets: { fields: fields("path line column rule in", "note"), rows: secretRows },
  commands: hazardRows(dangerousCommands),
  injections: hazardRows(suspectedInjections),
  changes: {
    fields: fields("path op actor client approval date undone", "note"),
    needsHistory: true,
    rows: ({ vault }) =>
      vault.changes.map((change) => ({ ...change, note: vault.notes.get(change.path), identity: change.op })),
  },
} satisfies Record<string, RowKind>;

export type RowKindName = keyof typeof ROW_KINDS;
