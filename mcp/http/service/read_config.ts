import { type Document, isNode, LineCounter, parseDocument } from "yaml";
import type * as z from "zod";
import { isFileSystemError, parentOf, readText, statOf } from "../../../core/base/files.ts";
import { Problem } from "../../../core/base/problem.ts";
import { plural } from "../../../core/base/style.ts";
import { CONFIG_FILE } from "../../../core/formats/paths/layout.ts";
import { type ConfigEnvironment, configSchema } from "./_schema.ts";
import { brainRoots, type ServeConfig } from "./config.ts";

const MAX_FILE_NAME_LENGTH = 100;

/** What is wrong at one key of the file. */
interface Issue {
  path: PropertyKey[];
  message: string;
}

/** An issue as the user sees it. */
interface LineProblem {
  line: number;
  message: string;
}

function invalidConfig(file: string, unsorted: LineProblem[]): Problem {
  const problems = unsorted.toSorted((a, b) => a.line - b.line);
  const lines = problems.map(({ line, message }) => `\n  line ${line}: ${message}`).join("");
  const message = `${file} has ${plural(problems.length, "problem")}:${lines}`;
  const nextStep = "Correct the file, then run `cabecao serve check` on it.";
  return new Problem("invalid_config", message, nextStep, { problems });
}

/** Zod reports all unknown keys of a section at once. Each gets an issue of its own here. */
function splitIssue(issue: z.core.$ZodIssue): Issue[] {
  if (issue.code !== "unrecognized_keys") return [issue];
  return issue.keys.map((key) => {
    // A password that lost its colon or its quotes is read as a key, and must not be shown.
    const isSafeToShow = issue.input?.[key] !== null && /^[a-z_-]{1,30}$/i.test(key);
    if (isSafeToShow) return { path: [...issue.path, key], message: issue.message };
    return { path: issue.path, message: `has a key that ${issue.message}` };
  });
}

function isInside(path: string, folder: string): boolean {
  return path.replaceAll("\\", "/").startsWith(`${folder.replaceAll("\\", "/")}/`);
}

/** Any brain counts, served or not: sync would commit what lies in it. */
function liesInBrain(folder: string): boolean {
  for (let path = folder; path !== ""; path = parentOf(path)) {
    if (hasBrainConfig(path)) return true;
  }
  return false;
}

function hasBrainConfig(folder: string): boolean {
  try {
    return statOf(`${folder}/${CONFIG_FILE}`) !== undefined;
  } catch (error) {
    // The server cannot write in a folder that is closed to it, and says so when it starts.
    if (isFileSystemError(error)) return false;
    throw error;
  }
}

/** Named after the server's file, so that two servers of one account keep their apps apart. */
function withRegistrationsFile(config: ServeConfig, file: string, defaultStateDir?: string): ServeConfig {
  const stateDir = config.stateDir ?? defaultStateDir;
  if (stateDir === undefined || liesInBrain(stateDir)) return config;
  const name = file.replace(/[^A-Za-z\d]+/g, "-").slice(-MAX_FILE_NAME_LENGTH);
  return { ...config, stateDir, registrationsFile: `${stateDir}/clients${name}.db` };
}

/** Whoever has a brain can read all that lies in its folder, so nothing of another user's may lie there. */
function findExposures(config: ServeConfig, file: string): Issue[] {
  const issues: Issue[] = [];
  if (config.stateDir !== undefined && liesInBrain(config.stateDir)) {
    issues.push({ path: ["state_dir"], message: "lies in a brain, and must be outside every one" });
  }
  for (const [userIndex, user] of config.users.entries()) {
    const otherRoots = brainRoots(config).filter((root) => !user.brains.some((own) => own.root === root));
    const holdsOtherHashes = config.users.some((other) => other !== user && "bcrypt" in other.password);
    for (const [brainIndex, { root }] of user.brains.entries()) {
      const path = ["users", userIndex, "brains", brainIndex];
      for (const otherRoot of otherRoots) {
        if (isInside(otherRoot, root)) issues.push({ path, message: `holds another user's brain, ${otherRoot}` });
      }
      if (holdsOtherHashes && isInside(file, root)) {
        issues.push({ path, message: "holds this file, and so other users' password hashes" });
      }
    }
  }
  return issues;
}

function lineAt(lineCounter: LineCounter, offset: number): number {
  return lineCounter.linePos(offset).line || 1;
}

/** The document's values. The parser's own messages quote the text, so none is passed on. */
function valuesOf(document: Document, lineCounter: LineCounter, file: string): unknown {
  const syntaxProblems = document.errors.map(({ code, pos }) => ({
    line: lineAt(lineCounter, pos[0]),
    message: `This is not valid YAML (${code.toLowerCase().replaceAll("_", " ")}).`,
  }));
  if (syntaxProblems.length > 0) throw invalidConfig(file, syntaxProblems);
  try {
    return document.toJS() ?? {};
  } catch {
    // A document that parsed fails here only over an alias.
    const message = "A value starts with `*`, and so names an anchor that cannot be used.";
    throw invalidConfig(file, [{ line: 1, message }]);
  }
}

/** Where the value at `path` starts, or else the nearest one above it that is there. */
function offsetOf(document: Document, path: PropertyKey[]): number {
  for (let length = path.length; length > 0; length--) {
    const node = document.getIn(path.slice(0, length), true);
    if (isNode(node)) return node.range?.[0] ?? 0;
  }
  return 0;
}

function describeIssue(document: Document, { path, message }: Issue): string {
  const key = path.map((step) => typeof step === "number" ? `[${step}]` : `.${String(step)}`).join("").slice(1);
  const subject = key ? `\`${key}\`` : "The file";
  const isMissing = typeof path.at(-1) === "string" && !document.hasIn(path);
  return isMissing ? `${subject} is missing, and ${message}.` : `${subject} ${message}.`;
}

/** Throws one `invalid_config` that names every problem by its line, and shows no password. */
export function readServeConfig(file: string, environment: ConfigEnvironment): ServeConfig {
  const text = readText(file);
  if (text === undefined) throw new Problem("not_found", `There is no file ${file}.`, "Check the path.");
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, logLevel: "error" });
  const values = valuesOf(document, lineCounter, file);

  const parsed = configSchema(environment).safeParse(values, { reportInput: true });
  const issues = parsed.success ? findExposures(parsed.data, file) : parsed.error.issues.flatMap(splitIssue);
  if (parsed.success && issues.length === 0) {
    return withRegistrationsFile(parsed.data, file, environment.defaultStateDir);
  }
  const problems = issues.map((issue) => ({
    line: lineAt(lineCounter, offsetOf(document, issue.path)),
    message: describeIssue(document, issue),
  }));
  throw invalidConfig(file, problems);
}
