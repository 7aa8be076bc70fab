import { hashOf } from "../../base/hash.ts";
import { foldName, stringsOf } from "../../formats/notes/mod.ts";
import { redact } from "../../formats/secrets/mod.ts";
import type { GroupRow } from "./_evaluate.ts";
import { type FieldReader, fieldReader, isPresent, pathOf } from "./_fields.ts";
import type { Vault } from "./_vault.ts";
import { type LintRule, listOf, PLACEHOLDER } from "./schema.ts";
import type { Finding } from "./types.ts";

/** A row that breaks a rule. Only the hits that are shown are made into findings. */
export interface Hit {
  id: string;
  rule: LintRule;
  row: GroupRow;
}

const MAX_VALUE_LENGTH = 200;
const MAX_LISTED = 10;
/** A note with more secrets than this is not quoted at all. */
const MAX_SECRETS_PER_NOTE = 100;

export function fingerprintOf({ id, row }: Hit): string {
  return hashOf(foldName(`${id}\n${row.path}\n${row.identity ?? ""}`));
}

/** Shortens a long text to the part that starts a little before `column`. */
function excerpt(text: string, column = 0): string {
  if (text.length <= MAX_VALUE_LENGTH) return text.toWellFormed();
  const start = Math.max(0, column - MAX_VALUE_LENGTH / 4);
  const end = start + MAX_VALUE_LENGTH;
  const prefix = start > 0 ? "…" : "";
  const suffix = end < text.length ? "…" : "";
  return (prefix + text.slice(start, end) + suffix).toWellFormed();
}

/** Turns hits into findings. Text from a note is redacted before it is shortened: the scanner would miss half a secret. */
export class Describer {
  readonly #readers = new Map<string, FieldReader>();
  readonly #redactedTexts = new Map<string, string>();
  readonly #secrets = new Map<string, string[]>();
  readonly #lines = new Map<string, string[]>();

  constructor(private readonly vault: Vault, private readonly withSource: boolean) {}

  describe(hit: Hit): Finding {
    const { id, rule, row } = hit;
    const note = this.vault.notes.get(row.path)?.parsed;
    const line = row.line ?? this.#propertyLine(row.path, listOf(rule.at));
    const source = this.withSource && line ? this.#redactedLines(row.path)[line - 1] : undefined;
    return {
      rule: id,
      severity: rule.severity,
      path: this.redactText(row.path),
      line: line ?? 1,
      column: row.column,
      message: this.#fillTemplate(listOf(rule.message), row),
      fix: this.#fillTemplate(listOf(rule.next ?? `See the rule with \`cabecao rules explain ${id}\`.`), row),
      paths: row.paths?.slice(0, MAX_LISTED).map((path) => this.redactText(path)),
      fingerprint: fingerprintOf(hit),
      origin: note && this.#quote(row.path, note.origin),
      trust: note?.trust,
      edited_by: note?.editedBy && this.#quote(row.path, note.editedBy),
      source: source && excerpt(source, row.column).trim(),
    };
  }

  redactText(text: string): string {
    const { scanner } = this.vault.source;
    return this.#redactedTexts.getOrInsertComputed(
      text,
      () => redact(text, scanner.scan(text, { honourAllow: false })),
    );
  }

  /** Some secrets are known only by the words around them, which a value taken from the note no longer has. */
  #redactFromNote(path: string, value: string): string {
    const text = this.vault.notes.get(path)?.parsed.text ?? "";
    const secrets = this.#secrets.getOrInsertComputed(path, () => {
      const finds = text ? this.vault.secretsIn(path, text) : [];
      return [...new Set(finds.map(({ start, end }) => text.slice(start, end)))].slice(0, MAX_SECRETS_PER_NOTE + 1);
    });
    if (secrets.length > MAX_SECRETS_PER_NOTE && text.includes(value)) return "[redacted]";
    let redacted = value;
    for (const secret of secrets) redacted = redacted.replaceAll(secret, "[redacted]");
    return this.redactText(redacted);
  }

  #quote(path: string, value: string): string {
    return excerpt(this.#redactFromNote(path, value));
  }

  /** Uses the first template for which the row has every value, or else the last. */
  #fillTemplate(templates: string[], row: GroupRow): string {
    const read = (field: string): unknown => this.#readers.getOrInsertComputed(field.trim(), fieldReader)(row);
    const hasAllValues = (template: string): boolean =>
      template.matchAll(PLACEHOLDER).every(([, field]) => isPresent(read(field)));
    const template = templates.slice(0, -1).find(hasAllValues) ?? templates[templates.length - 1];
    return template.trim().replace(PLACEHOLDER, (_, field: string) => this.#formatValue(row.path, read(field)));
  }

  #formatValue(path: string, value: unknown): string {
    const texts = stringsOf(pathOf(value) ?? value);
    const shown = texts.slice(0, MAX_LISTED).map((text) => this.#quote(path, text).replace(/[\t\r\n]+/g, " "));
    const more = texts.length > MAX_LISTED ? ` and ${texts.length - MAX_LISTED} more` : "";
    return shown.join(", ") + more;
  }

  /** The line of the first of these frontmatter keys that the note has. */
  #propertyLine(path: string, keys: string[]): number | undefined {
    const note = this.vault.notes.get(path)?.parsed;
    if (!note || keys.length === 0) return undefined;
    const frontmatterLines = note.text.slice(0, note.bodyStart).split(/\r\n?|\n/);
    const keyOfEachLine = frontmatterLines.map((line) => foldName(line.split(/[:=]/, 1)[0].trimEnd()));
    for (const key of keys) {
      const index = keyOfEachLine.indexOf(foldName(key));
      if (index >= 0) return index + 1;
    }
    return undefined;
  }

  #redactedLines(path: string): string[] {
    const text = this.vault.notes.get(path)?.parsed.text;
    if (!text) return [];
    return this.#lines.getOrInsertComputed(
      path,
      () => redact(text, this.vault.secretsIn(path, text)).split(/\r\n?|\n/),
    );
  }
}
