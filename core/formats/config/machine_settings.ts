import { replaceFile } from "../../base/disk.ts";
import { readText } from "../../base/files.ts";
import { isMapping, parseJson } from "../../base/json.ts";
import { Problem } from "../../base/problem.ts";

const MAX_RAW_NAME_LENGTH = 200;
const MAX_NAME_LENGTH = 48;

/** This machine's `config.json`. Unknown keys survive a rewrite. */
export interface Settings {
  machine?: string;
  defaultBrain?: string;
  agent?: string;
  [key: string]: unknown;
}

export function readSettings(configDir: string): Settings {
  const path = `${configDir}/config.json`;
  const text = readText(path);
  if (text === undefined) return {};
  const invalid = (why: string): Problem => new Problem("invalid_config", `${path} ${why}.`, "Correct or delete it.");
  const settings = parseJson(text);
  if (settings === undefined) throw invalid("is not valid JSON");
  if (!isMapping(settings)) throw invalid("is not an object");
  for (const key of ["machine", "defaultBrain"]) {
    if (typeof (settings[key] ?? "") !== "string") throw invalid(`has a "${key}" that is not text`);
  }
  return settings;
}

export async function writeSettings(configDir: string, settings: Settings): Promise<void> {
  Deno.mkdirSync(configDir, { recursive: true });
  await replaceFile(`${configDir}/config.json`, JSON.stringify(settings, null, 2) + "\n");
}

/** A machine's or a client's name, reduced to what is safe in a trailer, a YAML value and a file name. */
export function plainName(name: string): string {
  const withoutAccents = name.slice(0, MAX_RAW_NAME_LENGTH).normalize("NFKD").replace(/\p{M}/gu, "");
  const hyphenated = withoutAccents.replace(/[^\w.-]+/g, "-");
  return hyphenated.slice(0, MAX_NAME_LENGTH).replace(/^[-.]+|[-.]+$/g, "");
}
