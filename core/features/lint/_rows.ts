// What `select` can name. A rule that needs to know something new gets a field here, never a case in the evaluator.
import { hashOf } from "../../base/hash.ts";
import { normalizeText } from "../../base/text.ts";
import { dangerousCommands, suspectedInjections } from "../../formats/hazards/mod.ts";
import { conflictOf, foldName, lineCounter, portabilityProblem, wikilinkTarget } from "../../formats/notes/mod.ts";
import type { SecretFind } from "../../formats/secrets/mod.ts";
import { linkRows } from "./_link_rows.ts";
import { findMentions } from "./_mentions.ts";
import { NOTE_FIELDS, type NoteRow } from "./_note_row.ts";
import type { SourceFile } from "./_read_folder.ts";
import { columnOf, type PlainRow, type Row, type RowKind, type RowRequest } from "./_row.ts";
import type { Vault } from "./_vault.ts";
import { countLetters } from "./_words.ts";

/** A row inside a note, before the note and its path are added. */
type RowInNote = Omit<Row, "path"> & Record<string, unknown>;

/** A field that holds a note, and every field of that note under it. */
function noteFields(name: string): string[] {
  return [name, ...NOTE_FIELDS.map((field) => `${name}.${field}`)];
}

/** Whether a mention has capitals and is spelled exactly as the note's name, as a proper noun would be. */
function isProperName(text: string, note: NoteRow): boolean {
  if (text === text.toLowerCase()) return false;
  return text === note.name || text === note.parsed.title || note.parsed.aliases.includes(text);
}

function* mentionRows({ vault, notes }: RowRequest): Generator<PlainRow> {
  const mentions = findMentions(vault);
  for (const from of notes) {
    const linked = vault.notesLinkedFrom(from);
    const lineOf = lineCounter(from.parsed.text);
    for (const { to, text, offset, words, usage } of mentions.get(from)!) {
      yield {
        from,
        to,
        text,
        path: from.path,
        line: lineOf(offset),
        column: columnOf(from.parsed.text, offset),
        identity: to.path,
        linked: linked.has(to.path),
        letters: countLetters(text),
        words,
        proper: isProperName(text, to),
        mentioned_in: usage.notes,
      };
    }
  }
}

/** The note that a fact's subject or object names, so that all names of one note compare equal. */
function resolveEntity(vault: Vault, value: string, from: string): string {
  const target = wikilinkTarget(value) ?? value;
  const path = vault.resolver.resolve({ target, syntax: "wiki" }, from) ?? vault.byName.get(foldName(target))?.[0].path;
  return path?.replace(/\.md$/i, "") ?? target;
}

function* factRows({ vault, notes }: RowRequest): Generator<PlainRow> {
  for (const note of notes) {
    const { fact, scope = "global" } = note.parsed;
    if (!fact) continue;
    const subject = resolveEntity(vault, fact.subject, note.path);
    const object = resolveEntity(vault, fact.object, note.path);
    const predicate = fact.predicate.replace(/[\s-]+/g, "_");
    yield { note, path: note.path, subject, predicate, object, scope, validity: note.validity };
  }
}

function* fileRows({ vault }: RowRequest): Generator<PlainRow> {
  const spellings = new Map<string, string>();
  const reported = new Set<string>();
  for (const { path, unreadable } of vault.files) {
    let unportable = portabilityProblem(path);
    // Each folder on the way, then the file itself.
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

/** Undefined when the file cannot be opened. */
function secretsInFile(vault: Vault, { path, text, bytes }: SourceFile): SecretFind[] | undefined {
  const { scanner } = vault.source;
  if (text !== undefined) {
    // The cached scan includes allowed secrets, so only a note that has any is scanned again.
    return vault.secretsIn(path, text).length > 0 ? scanner.scan(text, { honourAllow: true }) : [];
  }
  if (!bytes) return [];
  try {
    return scanner.scanBytes(bytes(), { honourAllow: true });
  } catch {
    // The file was unreadable or too large once already. The caller reports it as not checked, with that reason.
    return undefined;
  }
}

function* secretRows({ vault, skip }: RowRequest): Generator<PlainRow> {
  const { scanner } = vault.source;
  // One pass over all names costs far less than one for each, and nearly always finds nothing.
  const allNames = vault.files.map(({ path }) => path).join("\n");
  const anyNameHasSecret = scanner.scan(allNames, { honourAllow: false }).length > 0;
  for (const file of vault.files) {
    const { path, text, unreadable } = file;
    const note = vault.notes.get(path);
    const inName = anyNameHasSecret ? scanner.scan(path, { honourAllow: false }) : [];
    for (const { rule } of inName) yield { note, path, rule, in: "name", identity: `${rule} name` };

    const inContent = secretsInFile(vault, file);
    if (!inContent) {
      skip(path, `${path} was not scanned: ${unreadable}.`);
      continue;
    }
    for (const { rule, line, column, start, end } of inContent) {
      // One byte of a hash tells a new secret from a baselined one nearly always, and cannot confirm a guess.
      const identity = rule + hashOf(text?.slice(start, end) ?? "").slice(0, 2);
      yield { note, path, line, column, rule, identity };
    }
  }
}

function changeRows({ vault }: RowRequest): PlainRow[] {
  return vault.changes.map((change) => ({ ...change, note: vault.notes.get(change.path), identity: change.op }));
}

function problemsIn({ parsed }: NoteRow): RowInNote[] {
  return parsed.problems.map(({ kind, message, line }) => {
    // A message names the key that it is about in backticks.
    const identity = message.split("`")[1];
    return { kind, text: message, line, identity };
  });
}

function headingsIn({ parsed }: NoteRow): RowInNote[] {
  return parsed.headings.map(({ level, text, line }) => ({ level, text, line, identity: text }));
}

function linesIn({ parsed }: NoteRow): RowInNote[] {
  if (parsed.body === "") return [];
  const lineOf = lineCounter(parsed.text);
  const firstLine = lineOf(parsed.bodyStart);
  const lines = normalizeText(parsed.body.replace(/(?:\r\n?|\n)$/, "")).split(/\r\n?|\n/);
  return lines.map((text, index) => ({ text, length: text.length, line: firstLine + index, identity: text }));
}

/** A kind whose rows each come from one note. */
function perNoteKind(ownFields: string[], rowsIn: (note: NoteRow) => RowInNote[]): RowKind {
  return {
    fields: ["path", "line", ...ownFields, ...noteFields("note")],
    owner: "note",
    *rows({ notes }: RowRequest): Generator<PlainRow> {
      for (const note of notes) {
        for (const row of rowsIn(note)) yield { ...row, note, path: note.path };
      }
    },
  };
}

function hazardKind(findHazards: typeof dangerousCommands): RowKind {
  function hazardsIn({ parsed }: NoteRow): RowInNote[] {
    return findHazards(parsed.text).map(({ rule, message, line }) => {
      const description = message[0].toLowerCase() + message.slice(1);
      return { rule, line, description, identity: rule };
    });
  }
  return perNoteKind(["rule", "description"], hazardsIn);
}

export const ROW_KINDS = {
  notes: { fields: NOTE_FIELDS, rows: ({ notes }) => notes },
  files: {
    fields: ["path", "name", "conflict_of", "unportable", "unreadable", ...noteFields("note")],
    rows: fileRows,
  },
  links: {
    fields: [
      "path",
      "line",
      "text",
      "target",
      "anchor",
      "anchor_found",
      "syntax",
      "embed",
      "property",
      "placeholder",
      "suggestion",
      ...noteFields("from"),
      ...noteFields("to"),
    ],
    owner: "from",
    rows: linkRows,
  },
  mentions: {
    fields: [
      "path",
      "line",
      "text",
      "linked",
      "letters",
      "words",
      "proper",
      "mentioned_in",
      ...noteFields("from"),
      ...noteFields("to"),
    ],
    owner: "from",
    rows: mentionRows,
  },
  facts: {
    fields: ["path", "subject", "predicate", "object", "scope", "validity", ...noteFields("note")],
    owner: "note",
    rows: factRows,
  },
  problems: perNoteKind(["kind", "text"], problemsIn),
  headings: perNoteKind(["level", "text"], headingsIn),
  lines: perNoteKind(["text", "length"], linesIn),
  secrets: {
    fields: ["path", "line", "column", "rule", "in", ...noteFields("note")],
    rows: secretRows,
  },
  commands: hazardKind(dangerousCommands),
  injections: hazardKind(suspectedInjections),
  changes: {
    fields: ["path", "op", "actor", "client", "approval", "date", "undone", ...noteFields("note")],
    needsHistory: true,
    rows: changeRows,
  },
} satisfies Record<string, RowKind>;

export type RowKindName = keyof typeof ROW_KINDS;
