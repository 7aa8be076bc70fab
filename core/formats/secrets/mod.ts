import { Problem } from "../../base/problem.ts";
import { plural } from "../../base/style.ts";
import { embeddedRules } from "../rules/embedded.ts";
import { readRuleFiles, type RuleError, ruleProblem, USER_RULES_FOLDER } from "../rules/files.ts";
import { trustedPattern } from "../rules/trusted_pattern.ts";
import { type Detector, detector } from "./_detector.ts";
import { createScanner, type Scanner, type ScanOptions, type SecretFind } from "./_scanner.ts";
import type { SecretRule } from "./schema.ts";

export type { Scanner, ScanOptions, SecretFind };

export interface LoadedScanner {
  /** The built-in rules, and those of the user's that loaded. */
  scanner: Scanner;
  errors: RuleError[];
}

const MAX_LISTED = 50;
const loadedByRoot = new Map<string, LoadedScanner & { fingerprint: string }>();
let builtIn: Scanner | undefined;

/** The built-ins skip validation here, since every write would pay for it. `rules test` validates them. */
function builtInDetectors(): Detector[] {
  return embeddedRules("secrets").map(({ id, data }) => detector(id, data as SecretRule, trustedPattern));
}

/** The built-in rules alone, for text that belongs to no folder. */
export function builtInScanner(): Scanner {
  return builtIn ??= createScanner(builtInDetectors());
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
  if (!files.length) return { scanner: builtInScanner(), errors };

  const fingerprint = JSON.stringify([files, errors]);
  const known = loadedByRoot.get(root);
  if (known?.fingerprint === fingerprint) return known;
  const own = (await import("./_user_rules.ts")).userDetectors(folder);
  const loaded = { scanner: createScanner([...builtInDetectors(), ...own.detectors]), errors: own.errors, fingerprint };
  loadedByRoot.set(root, loaded);
  return loaded;
}

/** The refusal for text that holds secrets. It says where they are, never what they are. */
export function secretProblem(finds: (SecretFind & { path: string })[]): Problem {
  const secrets = finds.slice(0, MAX_LISTED).map(({ path, line, column, rule }) => (
    { path: redactName(path), line, column, rule }
  ));
  const places = secrets.slice(0, 3).map(({ path, line, column, rule }) => `${path}:${line}:${column} (${rule})`);
  return new Problem(
    "secret_detected",
    `Found ${plural(finds.length, "possible secret")}: ${places.join(", ")}${finds.length > 3 ? " and more" : ""}.`,
    "Take the value out and say where it is kept instead, such as a password manager's entry or a variable's name. " +
      "If it is no secret, the user can write that line themselves and mark it with cabecao:allow-secret.",
    { secrets },
  );
}

/** A path or title that is safe to show, even when the secret is in the name itself. */
export function redactName(name: string, scanner: Scanner = builtInScanner()): string {
  return redact(name, scanner.scan(name, { honourAllow: false }));
}

/** Replaces each find with `[redacted:<rule>]`. Line breaks inside one stay, so line numbers still hold. */
export function redact(text: string, finds: SecretFind[]): string {
  let redacted = "";
  let done = 0;
  for (const { start, end, rule } of finds.toSorted((a, b) => a.start - b.start)) {
    if (start >= done) redacted += `${text.slice(done, start)}[redacted:${rule}]`;
    redacted += text.slice(Math.max(start, done), end).replace(/[^\r\n]+/g, "");
    done = Math.max(done, end);
  }
  return redacted + text.slice(done);
}
