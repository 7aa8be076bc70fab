// The secret scanner: loading it for a folder, refusing what it finds, and redacting.
import { Problem } from "../../base/problem.ts";
import { plural } from "../../base/style.ts";
import { embeddedRules } from "../rules/embedded.ts";
import { readRuleFiles, type RuleError, ruleProblem, USER_RULES_FOLDER } from "../rules/files.ts";
import { trustedPattern } from "../rules/trusted_pattern.ts";
import { createDetector, type Detector } from "./_detector.ts";
import {
  createScanner,
  type FileScanOptions,
  type FoundValue,
  redact,
  type Scanner,
  type ScanOptions,
  type SecretFind,
} from "./_scanner.ts";
import { acceptedBy, readAccepted } from "./accepted.ts";
import type { SecretRule } from "./schema.ts";

export { redact };
export type { FileScanOptions, FoundValue, Scanner, ScanOptions, SecretFind };

export interface LoadedScanner {
  /** The built-in rules, and those of the user's that loaded. */
  scanner: Scanner;
  errors: RuleError[];
}

const MAX_IN_DETAILS = 50;
const MAX_IN_MESSAGE = 3;
const loadedByRoot = new Map<string, LoadedScanner & { fingerprint: string }>();
let builtIn: Scanner | undefined;

/** The built-ins skip validation here, since every write would pay for it. `rules test` validates them. */
function builtInDetectors(): Detector[] {
  return embeddedRules("secrets").map(({ id, data }) => createDetector(id, data as SecretRule, trustedPattern));
}

/** The built-in rules alone, for text that belongs to no folder. */
export function builtInScanner(): Scanner {
  builtIn ??= createScanner(builtInDetectors());
  return builtIn;
}

/** The scanner for a brain or a folder. Throws `invalid_rule` if one of its own rules is broken. */
export async function loadScanner(root: string): Promise<Scanner> {
  const { scanner, errors } = await loadScannerWithErrors(root);
  if (errors.length) throw ruleProblem(errors);
  return scanner;
}

/** For reports, which go on without a broken rule and name it. Nothing may be saved or sent on such a scan. */
export async function loadScannerWithErrors(root: string): Promise<LoadedScanner> {
  const folder = `${root}/${USER_RULES_FOLDER}`;
  const { files, errors } = readRuleFiles(folder, "secrets");
  const accepted = readAccepted(root);
  if (!files.length && accepted === "") return { scanner: builtInScanner(), errors };

  const fingerprint = JSON.stringify([files, errors, accepted]);
  const cached = loadedByRoot.get(root);
  if (cached?.fingerprint === fingerprint) return cached;
  // Only a folder with rules of its own pays for loading the parser and the pattern engine.
  const user = files.length ? (await import("./_user_rules.ts")).userDetectors(folder) : { detectors: [], errors };
  const scanner = createScanner([...builtInDetectors(), ...user.detectors], acceptedBy(accepted));
  const loaded = { scanner, errors: user.errors, fingerprint };
  loadedByRoot.set(root, loaded);
  return loaded;
}

/** The refusal for text that holds secrets. It says where they are, never what they are. */
export function secretProblem(finds: (SecretFind & { path: string })[]): Problem {
  const secrets = finds.slice(0, MAX_IN_DETAILS)
    .map(({ path, line, column, rule }) => ({ path: redactName(path), line, column, rule }));
  const places = secrets.slice(0, MAX_IN_MESSAGE)
    .map(({ path, line, column, rule }) => `${path}:${line}:${column} (${rule})`);
  const more = finds.length > MAX_IN_MESSAGE ? " and more" : "";
  return new Problem(
    "secret_detected",
    `Found ${plural(finds.length, "possible secret")}: ${places.join(", ")}${more}.`,
    "Take the value out and say where it is kept instead, such as a password manager's entry or a variable's name. " +
      "If it is no secret, the user can write that line themselves, and mark it with cabecao:allow-secret " +
      "or accept it with `cabecao scan --allow`.",
    { secrets },
  );
}

/** A path or title that is safe to show, even when the secret is in the name itself. */
export function redactName(name: string, scanner: Scanner = builtInScanner()): string {
  return redact(name, scanner.scan(name, { honourAllow: false }));
}
