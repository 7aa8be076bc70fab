import { Problem } from "../../base/problem.ts";
import { toml } from "./_toml.ts";
import { type Format, isTable, type Table } from "./format.ts";
import { json } from "./json.ts";
import type { ClientRule } from "./schema.ts";

const NAME = "cabecao";
const BOM = "\ufeff";
const BY_HAND = "Edit it yourself: `cabecao install-client --print` shows the entry.";

export function sameValue(one: unknown, other: unknown): boolean {
  const spell = (value: unknown): string =>
    JSON.stringify(value, (_key, inner) => typeof inner === "bigint" ? String(inner) : inner);
  return spell(one) === spell(other);
}

/** The text of a client's settings. Each edit is parsed again, and refused if it touched anything but our entry. */
export class SettingsText {
  readonly #format: Format;
  readonly #bom: string;
  readonly #values: Table;

  constructor(private readonly rule: ClientRule, readonly text: string) {
    this.#format = rule.format === "toml" ? toml : json;
    this.#bom = text.startsWith(BOM) ? BOM : "";
    const invalid = (why: string): Problem =>
      new Problem("invalid_config", why, "Correct the file, then run this again.");
    let values: unknown;
    try {
      values = this.#format.parse(text.slice(this.#bom.length));
    } catch (error) {
      throw invalid(`It is not valid ${(rule.format ?? "json").toUpperCase()}: ${(error as Error).message}.`);
    }
    if (!isTable(values)) throw invalid("It does not hold an object.");
    this.#values = values;
    if (this.servers !== undefined && !isTable(this.servers)) throw invalid(`Its "${rule.servers}" is not an object.`);
    if (this.entry !== undefined && !isTable(this.entry)) throw invalid(`Its "${NAME}" is not an object.`);
  }

  get servers(): Table | undefined {
    return this.#values[this.rule.servers] as Table | undefined;
  }

  get entry(): Table | undefined {
    return this.servers?.[NAME] as Table | undefined;
  }

  /** Makes the entry, or sets these fields in the one that is there. */
  withEntry(fields: Table): SettingsText {
    const path = [this.rule.servers, NAME];
    return this.#edited({ ...this.entry, ...fields }, (text) => {
      if (!this.entry) return this.#format.set(text, path, fields);
      return Object.entries(fields).filter(([key, value]) => !sameValue(this.entry![key], value))
        .reduce((edited, [key, value]) => this.#format.set(edited, [...path, key], value), text);
    });
  }

  withoutEntry(): SettingsText {
    return this.#edited(undefined, (text) => this.#format.remove(text, [this.rule.servers, NAME]));
  }

  /** Drops the servers' key when it holds nothing, not even a comment. */
  withoutEmptyServers(): SettingsText {
    if (!this.text.includes(`"${this.rule.servers}": {}`) || !sameValue(this.servers, {})) return this;
    return this.#edited(undefined, (text) => this.#format.remove(text, [this.rule.servers]));
  }

  #others(): unknown[] {
    return [{ ...this.#values, [this.rule.servers]: undefined }, { ...this.servers, [NAME]: undefined }];
  }

  #edited(expected: Table | undefined, edit: (text: string) => string): SettingsText {
    const sorted = (entry: Table = {}): unknown[] => Object.entries(entry).sort(([a], [b]) => a < b ? -1 : 1);
    try {
      const after = new SettingsText(this.rule, this.#bom + edit(this.text.slice(this.#bom.length)));
      if (sameValue(sorted(after.entry), sorted(expected)) && sameValue(after.#others(), this.#others())) return after;
    } catch {
      // An edit that does not parse is refused like any other wrong one.
    }
    throw new Problem(
      "invalid_config",
      `Its "${this.rule.servers}" is laid out in a way that cannot be edited.`,
      BY_HAND,
    );
  }
}
