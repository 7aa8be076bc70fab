// Scans the commits that are about to be pushed for secrets.
import { readPlainBlobs } from "../../base/git/filters.ts";
import { entriesAt } from "../../base/git/objects.ts";
import { Problem } from "../../base/problem.ts";
import { plural } from "../../base/style.ts";
import { isMarkdown } from "../../formats/notes/mod.ts";
import { emptyReport, type ScanReport } from "../../formats/secrets/folder.ts";
import { scanCommits } from "../../formats/secrets/history.ts";
import { loadScanner, redactName, type Scanner } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { readMessage } from "../../store/history/trailers.ts";
import { revisionRange } from "./_commits.ts";

type SecretInCommit = ScanReport["secrets"][number];

export interface OutgoingScan {
  finds: SecretInCommit[];
  /** The ids of the blobs that hold a secret. */
  taintedBlobs: Set<string>;
}

const MAX_SECRETS_IN_DETAILS = 50;
const MAX_SECRETS_IN_MESSAGE = 3;

/** The secrets that the remote already has, in the notes that have changed here since. */
async function secretsOnRemote({ git }: Brain, scanner: Scanner, head: string, theirs: string): Promise<Set<string>> {
  const changed = await git.records(["diff-tree", "-r", "-z", "--name-only", "--no-renames", theirs, head]);
  const notes = new Set(changed.filter(isMarkdown));
  const entries = await entriesAt(git, theirs, [...notes]);
  const versions = [...entries.values()].flatMap(({ path, blob }) => blob && notes.has(path) ? [{ path, blob }] : []);
  const secrets = new Set<string>();
  for (const text of (await readPlainBlobs(git, versions)).values()) {
    scanner.scanBytes(text, { honourAllow: true, onFind: ({ value }) => secrets.add(value) });
  }
  return secrets;
}

/** Such a commit came down the write path, which lets a note keep a secret that it had, and adds none. */
function isOperation(message: string): boolean {
  const { op, client } = readMessage(message).trailers;
  return op !== undefined && client?.[0] !== "manual";
}

/** Scans each file, name and message in the commits that the remote lacks, whatever made them. */
export async function scanOutgoing(brain: Brain, head: string, theirs: string | undefined): Promise<OutgoingScan> {
  let report = emptyReport();
  // For a merge, `-c` gives only what neither parent had. The rest is scanned in its own commit, or already pushed.
  const range = ["-c", ...revisionRange(head, theirs), "--"];
  const scanner = await loadScanner(brain.root);
  let taintedBlobs = await scanCommits(brain.git, range, scanner, report);
  if (theirs && taintedBlobs.size > 0) {
    // An edit elsewhere in such a note tells the remote nothing new, and must not stop every sync from then on.
    const pushed = await secretsOnRemote(brain, scanner, head, theirs);
    const excuses = (secret: string, message: string): boolean => pushed.has(secret) && isOperation(message);
    report = emptyReport();
    taintedBlobs = await scanCommits(brain.git, range, scanner, report, { excuses });
  }
  const [unchecked] = report.unchecked;
  if (!unchecked) return { finds: report.secrets, taintedBlobs };
  throw new Problem(
    "too_large",
    `${redactName(unchecked.path)} could not be scanned (${unchecked.reason}), so nothing was pushed.`,
    "Take it out of that commit, or push once with plain git.",
  );
}

function describeSecret({ path, line, column, rule, commit, in: part }: SecretInCommit): string {
  const place = part === "commit_message" ? "the message" : `${path}:${line}:${column}`;
  return `${place} (${rule}) in ${commit?.slice(0, 8)}`;
}

export function unpushedSecretsProblem(finds: SecretInCommit[], nextStep: string): Problem {
  const secrets = finds.slice(0, MAX_SECRETS_IN_DETAILS).map((find) => ({ ...find, path: redactName(find.path) }));
  const places = secrets.slice(0, MAX_SECRETS_IN_MESSAGE).map(describeSecret).join(", ");
  const more = finds.length > MAX_SECRETS_IN_MESSAGE ? " and more" : "";
  return new Problem(
    "secret_detected",
    `Found ${plural(finds.length, "possible secret")} in a commit that is not yet pushed: ${places}${more}. ` +
      "Nothing was pushed. Cleaning the file is not enough: see `sync --repair`.",
    nextStep,
    { secrets },
  );
}
