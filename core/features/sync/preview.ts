// What a sync would commit and what would stop it, worked out with no change and no connection.
import { toProblem } from "../../base/problem.ts";
import { unresolvedConflict } from "../../formats/merge/markers.ts";
import type { ReportedSecret } from "../../formats/secrets/folder.ts";
import { redactName } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { ABOUT_HIDDEN_FILE, hiddenNameTest } from "../../store/brain/hidden_names.ts";
import { scanOutgoing } from "./_outgoing.ts";
import { findSecrets, isTakenFromDisk } from "./_outside_edits.ts";
import { leftOutWarning, readChanges, reasonsToLeaveOut, submoduleWarnings } from "./left_out.ts";

export interface SyncPreview {
  /** How many changed files it would commit, and the first of them. */
  commits: number;
  paths: string[];
  /** A sentence for each thing that it would not sync. */
  left_out: string[];
  /** How many possible secrets would block it, and the first of them. */
  secrets_total: number;
  secrets: ReportedSecret[];
  /** A sentence for anything else that would stop it. */
  problems: string[];
}

export interface PreviewOptions {
  /** Files to count as committed already. */
  except: Set<string>;
  /** False when the commits are known to be clean. */
  scanCommits: boolean;
}

const MAX_LISTED = 25;

async function unpushedSecrets(brain: Brain, head: string): Promise<ReportedSecret[]> {
  const lastFetched = await brain.git.maybe(["rev-parse", "--quiet", "--verify", "@{upstream}"]);
  const { finds } = await scanOutgoing(brain, head, lastFetched);
  return finds;
}

async function workOut(brain: Brain, { except, scanCommits }: PreviewOptions): Promise<SyncPreview> {
  const tree = await readChanges(brain.git);
  const changed = tree.differences.filter(({ path }) => !except.has(path));
  const leftOut = await reasonsToLeaveOut(brain, changed.map(({ path }) => path));
  const toCommit = changed.filter(({ path }) => !leftOut.has(path));
  const problems = tree.unmerged.map((path) => unresolvedConflict(path).message);

  const inFiles = await findSecrets(brain.root, toCommit.filter((file) => isTakenFromDisk(brain.root, file)));
  const inCommits = tree.head && scanCommits ? await unpushedSecrets(brain, tree.head) : [];
  const secrets = [...inFiles.map(({ path, line, column, rule }) => ({ path, line, column, rule })), ...inCommits];
  const warnings = [...leftOut].map(([path, reason]) => leftOutWarning(path, reason));
  return {
    commits: toCommit.length,
    paths: toCommit.slice(0, MAX_LISTED).map(({ path }) => redactName(path)),
    left_out: [...warnings, ...await submoduleWarnings(brain, tree)].slice(0, MAX_LISTED),
    secrets_total: secrets.length,
    secrets: secrets.slice(0, MAX_LISTED).map((find) => ({ ...find, path: redactName(find.path) })),
    problems: problems.slice(0, MAX_LISTED),
  };
}

async function withoutHiddenFiles(brain: Brain, preview: SyncPreview): Promise<SyncPreview> {
  const namesHiddenFile = await hiddenNameTest(brain);
  const visible = (texts: string[]): string[] => texts.filter((text) => !namesHiddenFile(text));
  return {
    ...preview,
    paths: visible(preview.paths),
    left_out: visible(preview.left_out),
    secrets: preview.secrets.filter(({ path }) => !namesHiddenFile(path)),
    problems: preview.problems.map((problem) => namesHiddenFile(problem) ? ABOUT_HIDDEN_FILE : problem),
  };
}

export async function previewSync(brain: Brain, options: PreviewOptions): Promise<SyncPreview> {
  try {
    return await withoutHiddenFiles(brain, await workOut(brain, options));
  } catch (error) {
    // The sync would fail in the same way, as on a broken rule of the user's, and that is the answer.
    return { commits: 0, paths: [], left_out: [], secrets_total: 0, secrets: [], problems: [toProblem(error).message] };
  }
}
