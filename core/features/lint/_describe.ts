import { foldName, stringsOf } from "../../formats/notes/mod.ts";
import { redact } from "../../formats/secrets/mod.ts";
import { fieldReader, isPresent } from "./_condition.ts";
import type { GroupRow } from "./_evaluate.ts";
import { hashOf } from "./_hash.ts";
import type { Vault } from "./_vault.ts";
import { type LintRule, listOf, PLACEHOLDER } from "./schema.ts";
import type { Finding } from "./types.ts";

export interface Hit {
  id: string;
  rule: LintRule;
  row: GroupRow;
}

const LONGEST_VALUE = 200;
const MOST_LISTED = 10;
/** A note with more secrets than this is not quoted at all. */
const MOST_SECRETS_SOUGHT = 100;

export function fingerprintOf({ id, row }: Hit): string {
  return hashOf(foldName(`${id}\n${row.path}\n${row.identity ?? ""}`));
}

function around(text: string, column: number): string {
  const start = text.length > LONGEST_VALUE ? Math.max(0, column - LONGEST_VALUE / 4) : 0;
  const end = start + LONGEST_VALUE;
  return `${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`.toWellFormed();
}

/** Turns rows into findings. Whatever comes from a note is cleared of secrets first, and only then shortened. */
export class Describer {
  readonly #readers = new Map<string, (row: object) => unknown>();
  readonly #cleared = new Map<string, string>();
  readonly #secrets = new Map<string, string[]>();
  readonly #lines = new Map<string, string[]>();

  constructor(private readonly vault: Vault, private readonly withSource: boolean) {}

  describe(hit: Hit): Finding {
    const { id, rule, row } = hit;
    const note = this.vault.notes.get(row.path)?.parsed;
    const line = row.line ?? this.#propertyLine(row.path, listOf(rule.at));
    const source = this.withSource && line ? this.#linesOf(row.path)[line - 1] : undefined;
    return {
      rule: id,
      severity: rule.severity,
      path: this.clear(row.path),
      line: line ?? 1,
      column: row.column,
      message: this.#fill(listOf(rule.message), row),
      fix: this.#fill(listOf(rule.next ?? `See the rule with \`cabecao rules explain ${id}\`.`), row),
      paths: row.paths?.slice(0, MOST_LISTED).map((path) => this.clear(path)),
      fingerprint: fingerprintOf(hit),
      origin: note && around(this.#clearFrom(row.path, note.origin), 0),
      trust: note?.trust,
      edited_by: note?.editedBy && around(this.#clearFrom(row.path, note.editedBy), 0),
      source: source && around(source, row.column ?? 0).trim(),
    };
  }

  clear(text: string): string {
    const { scanner } = this.vault.source;
    return this.#cleared.getOrInsertComputed(text, () => redact(text, scanner.scan(text, { honourAllow: false })));
  }

  /** Some secrets are known only by the words around them, which a value taken from the note no longer has. */
  #clearFrom(path: string, value: string): string {
    const text = this.vault.notes.get(path)?.parsed.text ?? "";
    const secrets = this.#secrets.getOrInsertComputed(path, () => {
      const finds = text ? this.vault.secretsIn(path, text) : [];
      return [...new Set(finds.map(({ start, end }) => text.slice(start, end)))].slice(0, MOST_SECRETS_SOUGHT + 1);
    });
    if (secrets.length > MOST_SECRETS_SOUGHT && text.includes(value)) return "[redacted]";
    return this.clear(secrets.reduce((rest, secret) => rest.replaceAll(secret, "[redacted]"), value));
  }

  #fill(wordings: string[], row: GroupRow): string {
    const read = (field: string): unknown => this.#readers.getOrInsertComputed(field.trim(), fieldReader)(row);
    const complete = (wording: string): boolean =>
      wording.matchAll(PLACEHOLDER).every(([, field]) => isPresent(read(field)));
    const wording = wordings.slice(0, -1).find(complete) ?? wordings.at(-1)!;
    return wording.trim().replace(PLACEHOLDER, (_, field: string) => {
      const value = read(field);
      const texts = stringsOf((value as { path?: unknown } | null | undefined)?.path ?? value);
      const shown = texts.slice(0, MOST_LISTED).map((text) =>
        around(this.#clearFrom(row.path, text), 0).replace(/[\t\r\n]+/g, " ")
      );
      return shown.join(", ") + (texts.length > MOST_LISTED ? ` and ${texts.length - MOST_LISTED} more` : "");
    });
  }

  #propertyLine(path: string, keys: string[]): number | undefined {
    const note = this.vault.notes.get(path)?.parsed;
    if (!note || keys.length === 0) return undefined;
    const written = note.text.slice(0, note.bodyStart).split("\n").map((line) =>
      foldName(line.split(":", 1)[0].trimEnd())
    );
    return keys.map((key) => written.indexOf(foldName(key)) + 1).find(Boolean);
  }

  #linesOf(path: string): string[] {
    const text = this.vault.notes.get(path)?.parsed.text;
    if (!text) return [];
    return this.#lines.getOrInsertComputed(path, () => redact(text, this.vault.secretsIn(path, text)).split(/\r?\n/));
  }
}
