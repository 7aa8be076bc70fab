// The rows of `select: links`. Their costly fields are getters, which run only for the rules that read them.
import { baseName, type Link } from "../../formats/notes/mod.ts";
import { NoteRow } from "./_note_row.ts";
import { columnOf, type Row, type RowRequest } from "./_row.ts";
import { fileNames, type Suggester, suggester } from "./_suggest.ts";
import type { Vault } from "./_vault.ts";

export class LinkRow implements Row {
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
    readonly link: Link,
    private readonly suggest: (row: LinkRow) => string | undefined,
  ) {
    this.path = from.path;
    this.line = link.line;
    this.target = link.target;
    this.anchor = link.anchor;
    this.syntax = link.syntax;
    this.embed = link.embed;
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

  /** Absent unless the link has an anchor and leads to a note: a PDF's `#page=2` cannot be checked. */
  get anchor_found(): boolean | undefined {
    if (!this.anchor || !(this.to instanceof NoteRow)) return undefined;
    return this.to.hasAnchor(this.anchor);
  }

  /** Whether the link holds template syntax, and so is not meant to lead anywhere yet. */
  get placeholder(): boolean {
    return /\{\{.*\}\}|<%|\$\{/.test(this.text);
  }

  get suggestion(): string | undefined {
    return this.suggest(this);
  }
}

function headingSuggester(note: NoteRow): Suggester<string> {
  return suggester(note.headings.map((text) => [text, text]));
}

function pathSuggester(vault: Vault): Suggester<string> {
  const byFileName = fileNames(vault.files.map(({ path }) => path));
  const byNoteName = vault.byName.entries().map(([name, [note]]): [string, string] => [name, note.path]);
  return suggester([...byFileName, ...byNoteName]);
}

/** Suggests the heading that an anchor probably means, or the file that a broken link does. */
function linkSuggester(vault: Vault): (row: LinkRow) => string | undefined {
  const headingSuggesters = new Map<NoteRow, Suggester<string>>();
  let suggestPath: Suggester<string> | undefined;
  return ({ to, target, anchor, path }) => {
    if (to instanceof NoteRow && anchor) {
      const suggestHeading = headingSuggesters.getOrInsertComputed(to, headingSuggester);
      return suggestHeading(anchor);
    }
    if (to) return undefined;
    suggestPath ??= pathSuggester(vault);
    const suggestion = suggestPath(target) ?? suggestPath(baseName(target));
    return suggestion === path ? undefined : suggestion;
  };
}

export function* linkRows({ vault, notes }: RowRequest): Generator<Row> {
  const suggest = linkSuggester(vault);
  for (const from of notes) {
    for (const [index, path] of vault.destinations(from).entries()) {
      const link = from.parsed.links[index];
      if (link.tentative && path === undefined) continue;
      const to = path === undefined ? undefined : (vault.notes.get(path) ?? { path });
      yield new LinkRow(from, to, link, suggest);
    }
  }
}
