// The brain's `.cabecao.json`, which is committed and so is the same on every machine.
// Every command reads it, so it is checked by hand: loading zod and building a schema would take half an empty start.
import { isMapping } from "../../base/json.ts";
import { Problem } from "../../base/problem.ts";
import { lineEndingOf, withLineEnding } from "../../base/text.ts";
import { CONFIG_FILE } from "../paths/layout.ts";

export const SCHEMA_VERSION = 1;

/** Sections that are not named here are kept. Their own features validate them, so a mistake in one stops only that. */
export interface BrainConfig {
  schemaVersion: number;
  noteDirs: string[];
  /** The catalog's name, or whether to keep one as `index.md`. */
  indexMd: boolean | string;
  logMd: string;
  /** Files that `init` added to an adopted vault: not the user's notes, so not searched. */
  scaffold: string[];
  relations: string[];
  commit: { message: string; dateFormat: string; [key: string]: unknown };
  [section: string]: unknown;
}

const DEFAULTS = {
  schemaVersion: SCHEMA_VERSION,
  noteDirs: ["wiki", "memory", "raw"],
  indexMd: true,
  logMd: "log.md",
  scaffold: [],
  relations: [],
  commit: {},
};
const DEFAULT_COMMIT = { message: "vault backup: {{date}}", dateFormat: "YYYY-MM-DD HH:mm:ss" };
const ROOT_NOTE = /^[^./\\][^/\\]*\.md$/i;

function invalidConfig(why: string): Problem {
  const nextStep = `Correct it, or run \`git checkout -- ${CONFIG_FILE}\`.`;
  return new Problem("invalid_config", `${CONFIG_FILE} ${why}.`, nextStep);
}

function invalidAt(key: string, why: string): Problem {
  return invalidConfig(`is not valid at "${key}": ${why}`);
}

function text(value: unknown, key: string): string {
  if (typeof value !== "string") throw invalidAt(key, "must be text");
  return value;
}

function listOf(value: unknown, key: string, item: (value: unknown, key: string) => string): string[] {
  if (!Array.isArray(value)) throw invalidAt(key, "must be a list");
  return value.map((inner, at) => item(inner, `${key}.${at}`));
}

/** The root, or a relative path with no empty, hidden or drive part. */
function folder(value: unknown, key: string): string {
  const name = text(value, key).replace(/^\.\/(?=.)|\/+$/g, "");
  if (name === "." || name.split(/[\\/]/).every((part) => part !== "" && !/^\.|:$/.test(part))) return name;
  throw invalidAt(key, "must be a folder inside the brain");
}

function rootNote(value: unknown, key: string): string {
  const name = text(value, key);
  if (!ROOT_NOTE.test(name)) throw invalidAt(key, "must be the name of a Markdown file in the root");
  return name;
}

function propertyName(value: unknown, key: string): string {
  const name = text(value, key);
  if (!/^\p{L}[\p{L}\p{N}_-]*$/u.test(name)) throw invalidAt(key, "must be a property name");
  return name;
}

function schemaVersion(value: unknown): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= 1) return value;
  throw invalidAt("schemaVersion", "must be a whole number, 1 or more");
}

function noteDirs(value: unknown): string[] {
  const folders = listOf(value, "noteDirs", folder);
  if (folders.length === 0) throw invalidAt("noteDirs", "must name a folder");
  return folders;
}

/** Any other value counts as the default. */
function indexMd(value: unknown): boolean | string {
  if (typeof value === "string" && ROOT_NOTE.test(value)) return value;
  return value !== false;
}

function commit(value: unknown): BrainConfig["commit"] {
  if (!isMapping(value)) throw invalidAt("commit", "must be an object");
  const { message, dateFormat } = { ...DEFAULT_COMMIT, ...value };
  return { ...value, message: text(message, "commit.message"), dateFormat: text(dateFormat, "commit.dateFormat") };
}

/** A setting that is `null` counts as absent, and gets its default. */
function withoutNullSetting(key: string, value: unknown): unknown {
  const isSetting = key in DEFAULTS || key === "embedding" || key === "llm_policy";
  return value === null && isSetting ? undefined : value;
}

function parseConfigJson(text: string): unknown {
  try {
    return JSON.parse(text.replace(/^\ufeff/, ""), withoutNullSetting);
  } catch (error) {
    // The RangeError is for JSON that nests too deeply.
    if (error instanceof SyntaxError || error instanceof RangeError) throw invalidConfig("is not valid JSON");
    throw error;
  }
}

export function parseConfig(text: string): BrainConfig {
  const data = parseConfigJson(text);
  const version = isMapping(data) ? Number(data.schemaVersion) : SCHEMA_VERSION;
  if (version > SCHEMA_VERSION) {
    throw new Problem(
      "invalid_config",
      `This brain has schema version ${version}; this cabecao knows up to ${SCHEMA_VERSION}.`,
      "Install a newer cabecao.",
    );
  }
  if (!isMapping(data)) throw invalidConfig("does not hold an object");
  const settings = { ...DEFAULTS, ...data };
  return {
    ...data,
    schemaVersion: schemaVersion(settings.schemaVersion),
    noteDirs: noteDirs(settings.noteDirs),
    indexMd: indexMd(settings.indexMd),
    logMd: rootNote(settings.logMd, "logMd"),
    scaffold: listOf(settings.scaffold, "scaffold", rootNote),
    relations: listOf(settings.relations, "relations", propertyName),
    commit: commit(settings.commit),
  };
}

/** Absent when the brain keeps no catalog. */
export function catalogPath({ indexMd }: BrainConfig): string | undefined {
  if (typeof indexMd === "string") return indexMd;
  return indexMd ? "index.md" : undefined;
}

/** The files that only sync writes. */
export function generatedPaths(config: BrainConfig): string[] {
  return [catalogPath(config), config.logMd].filter((path) => path !== undefined);
}

/** Sets a section, or with no value removes it. Other keys keep their order, and the file its indentation, line endings and BOM. */
export function withSection(text: string, key: string, value: unknown): string {
  // Throws when the file is invalid as it is.
  parseConfig(text);
  const start = text.indexOf("{");
  const end = text.lastIndexOf("}") + 1;
  const config: Record<string, unknown> = JSON.parse(text.slice(start, end));
  if (JSON.stringify(config[key]) === JSON.stringify(value)) return text;
  const indentation = text.match(/\n([ \t]+)"/)?.[1] ?? "  ";
  const json = JSON.stringify({ ...config, [key]: value }, null, indentation);
  return text.slice(0, start) + withLineEnding(json, lineEndingOf(text)) + text.slice(end);
}
