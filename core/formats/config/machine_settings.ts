import { readText, replaceFile } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";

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
  let settings: Settings;
  try {
    settings = JSON.parse(text);
  } catch {
    throw invalid("is not valid JSON");
  }
  if (typeof settings !== "object" || settings === null || Array.isArray(settings)) throw invalid("is not an object");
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
  return name.slice(0, 200).normalize("NFKD").replace(/\p{M}/gu, "").replace(/[^\w.-]+/g, "-").slice(0, 48)
    .replace(/^[-.]+|[-.]+$/g, "");
}
