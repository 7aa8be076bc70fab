// The brain's `.cabecao.json`, which is committed and so is the same on every machine.
import * as z from "zod";
import { isMapping } from "../../base/json.ts";
import { Problem } from "../../base/problem.ts";
import { CONFIG_FILE } from "../paths/layout.ts";

export const SCHEMA_VERSION = 1;

/** Whether `name` is the root, or a relative path with no empty, hidden or drive part. */
function isFolderInBrain(name: string): boolean {
  return name === "." || name.split(/[\\/]/).every((part) => part !== "" && !/^\.|:$/.test(part));
}

const folder = z.string()
  .transform((name) => name.replace(/^\.\/(?=.)|\/+$/g, ""))
  .refine(isFolderInBrain, "must be a folder inside the brain");
const rootNote = z.string().regex(/^[^./\\][^/\\]*\.md$/i, "must be the name of a Markdown file in the root");

const schema = z.looseObject({
  schemaVersion: z.int().min(1).default(SCHEMA_VERSION),
  noteDirs: z.array(folder).min(1).default(["wiki", "memory", "raw"]),
  /** The catalog's name, or whether to keep one as `index.md`. */
  indexMd: z.union([z.boolean(), rootNote]).catch(true),
  logMd: rootNote.default("log.md"),
  /** Files that `init` added to an adopted vault: not the user's notes, so not searched. */
  scaffold: z.array(rootNote).default([]),
  relations: z.array(z.string().regex(/^\p{L}[\p{L}\p{N}_-]*$/u, "must be a property name")).default([]),
  commit: z.looseObject({
    message: z.string().default("vault backup: {{date}}"),
    dateFormat: z.string().default("YYYY-MM-DD HH:mm:ss"),
  }).prefault({}),
  // Their own features validate these two, so that a mistake in one never stops reading and writing.
  embedding: z.unknown().optional(),
  llm_policy: z.unknown().optional(),
});

export type BrainConfig = z.output<typeof schema>;

function invalidConfig(why: string): Problem {
  const nextStep = `Correct it, or run \`git checkout -- ${CONFIG_FILE}\`.`;
  return new Problem("invalid_config", `${CONFIG_FILE} ${why}.`, nextStep);
}

/** A setting that is `null` counts as absent, and gets its default. */
function withoutNullSetting(key: string, value: unknown): unknown {
  return value === null && key in schema.shape ? undefined : value;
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
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  throw invalidConfig(`is not valid at "${path.join(".")}": ${message}`);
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
