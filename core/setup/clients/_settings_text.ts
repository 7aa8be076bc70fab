import { isMapping } from "../../base/json.ts";
import { Problem } from "../../base/problem.ts";
import { toml } from "./_toml.ts";
import { bomOf, type Format, type Table } from "./format.ts";
import { json } from "./json.ts";
import type { ClientRule } from "./schema.ts";

const ENTRY_NAME = "cabecao";

/** Compares as JSON, so the order of keys counts and an undefined value does not. TOML may give big integers. */
export function sameJson(one: unknown, other: unknown): boolean {
  const serialize = (value: unknown): string =>
    JSON.stringify(value, (_key, inner) => typeof inner === "bigint" ? String(inner) : inner);
  return serialize(one) === serialize(other);
}

function sortedFields(entry: Table = {}): [string, unknown][] {
  return Object.entries(entry).sort(([a], [b]) => a < b ? -1 : 1);
}

export function invalidSettings(why: string): Problem {
  return new Problem("invalid_config", why, "Correct the file, then run this again.");
}

export function optionalTable(parent: Table | undefined, key: string): Table | undefined {
  const value = parent?.[key];
  if (value === undefined || isMapping(value)) return value;
  throw invalidSettings(`Its "${key}" is not an object.`);
}

export function parseSettings(text: string, format: ClientRule["format"] = "json"): Table {
  let values: unknown;
  try {
    values = (format === "toml" ? toml : json).parse(text.slice(bomOf(text).length));
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    throw invalidSettings(`It is not valid ${format.toUpperCase()}: ${error.message}.`);
  }
  if (!isMapping(values)) throw invalidSettings("It does not hold an object.");
  return values;
}

/** The text of a client's settings. Each edit is parsed again, and refused if it touched anything but our entry. */
export class SettingsText {
  readonly servers: Table | undefined;
  readonly entry: Table | undefined;
  readonly #format: Format;
  readonly #bom: string;
  readonly values: Table;

  constructor(private readonly rule: ClientRule, readonly text: string) {
    this.#format = rule.format === "toml" ? toml : json;
    this.#bom = bomOf(text);
    this.values = parseSettings(text, rule.format);
    this.servers = optionalTable(this.values, rule.servers);
    this.entry = optionalTable(this.servers, ENTRY_NAME);
  }

  /** Makes the entry, or sets these fields in the one that is there. */
  withEntry(fields: Table): SettingsText {
    const { entry } = this;
    const path = [this.rule.servers, ENTRY_NAME];
    return this.#checkedEdit({ ...entry, ...fields }, (text) => {
      if (!entry) return this.#format.set(text, path, fields);
      let edited = text;
      for (const [key, value] of Object.entries(fields)) {
        if (!sameJson(entry[key], value)) edited = this.#format.set(edited, [...path, key], value);
      }
      return edited;
    });
  }

  withoutEntry(): SettingsText {
    return this.#checkedEdit(undefined, (text) => this.#format.remove(text, [this.rule.servers, ENTRY_NAME]));
  }

  /** Drops the servers' key when it holds nothing, not even a comment. */
  withoutEmptyServers(): SettingsText {
    if (!this.text.includes(`"${this.rule.servers}": {}`) || !sameJson(this.servers, {})) return this;
    return this.#checkedEdit(undefined, (text) => this.#format.remove(text, [this.rule.servers]));
  }

  #everythingButEntry(): Table[] {
    return [{ ...this.values, [this.rule.servers]: undefined }, { ...this.servers, [ENTRY_NAME]: undefined }];
  }

  #checkedEdit(expectedEntry: Table | undefined, edit: (text: string) => string): SettingsText {
    let after: SettingsText;
    try {
      after = new SettingsText(this.rule, this.#bom + edit(this.text.slice(this.#bom.length)));
    } catch {
      // An unusual layout can make the edit fail, or its result not parse. Either is refused like a wrong result.
      throw this.#uneditable();
    }
    const hasExpectedEntry = sameJson(sortedFields(after.entry), sortedFields(expectedEntry));
    const keepsTheRest = sameJson(after.#everythingButEntry(), this.#everythingButEntry());
    if (!hasExpectedEntry || !keepsTheRest) throw this.#uneditable();
    return after;
  }

  #uneditable(): Problem {
    return new Problem(
      "invalid_config",
      `Its "${this.rule.servers}" is laid out in a way that cannot be edited.`,
      "Edit it yourself: `cabecao install-client --print` shows the entry.",
    );
  }
}
