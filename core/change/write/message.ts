// A commit's message. Its trailers are the operation log that history and undo read.
import { formatDate } from "../../base/dates.ts";
import type { Filters } from "../../base/git/filters.ts";
import { plural } from "../../base/style.ts";
import { oneLine } from "../../base/text.ts";
import type { Brain } from "../../store/brain/brain.ts";

export interface CommitFacts {
  /** The operation's name, for `{{action}}`. */
  action: string;
  lines: string[];
  /** The notes that the lines name, besides those that change. */
  mentions?: string[];
  fileCount: number;
  op: string;
  session: string;
  /** The agent, `cli` or `manual`. */
  client: string;
  /** Who was signed in to `serve`. */
  user?: string;
  reverts?: string[];
  /** Several when commits were joined. */
  approved?: string | string[];
}

const MAX_LINES = 200;

/**
 * A message is never encrypted. So where a filter is on one of the `paths` that the lines are about, they give way to
 * lines that name only the other files.
 */
export function withoutFilteredNames(action: string, lines: string[], paths: string[], filters: Filters): string[] {
  const unfiltered = paths.filter((path) => !filters.has(path));
  if (unfiltered.length === paths.length) return lines;
  const count = plural(paths.length - unfiltered.length, "filtered file");
  return [`${action}: ${count}`, ...unfiltered.map((path) => `and ${path}`)];
}

/** The user's template, filled in. */
function subjectOf(brain: Brain, facts: CommitFacts): string {
  const { message, dateFormat } = brain.config.commit;
  const fields = new Map([
    ["date", formatDate(brain.now(), dateFormat)],
    ["hostname", brain.host.machine],
    ["numFiles", String(facts.fileCount)],
    ["action", facts.action],
    ["session", facts.session],
  ]);
  const filled = message.replace(/\{\{\s*(\w+)\s*\}\}/g, (placeholder, name) => fields.get(name) ?? placeholder);
  return oneLine(filled) || facts.action;
}

function bodyOf({ lines }: CommitFacts): string {
  const listed = lines.slice(0, MAX_LINES).map((line) => oneLine(line));
  if (lines.length > MAX_LINES) listed.push(`and ${lines.length - MAX_LINES} more`);
  return listed.join("\n");
}

function trailersOf(brain: Brain, facts: CommitFacts): string {
  const trailers: string[] = [];
  function add(name: string, value: string | undefined): void {
    if (value) trailers.push(`Cabecao-${name}: ${oneLine(value)}`);
  }
  add("Op", facts.op);
  add("Session", facts.session);
  add("Machine", brain.host.machine);
  add("Client", facts.client);
  add("User", facts.user);
  for (const op of facts.reverts ?? []) add("Reverts", op);
  const approvals = Array.isArray(facts.approved) ? facts.approved : [facts.approved];
  for (const approval of approvals) add("Approved", approval);
  return trailers.join("\n");
}

export function commitMessage(brain: Brain, facts: CommitFacts): string {
  const paragraphs = [subjectOf(brain, facts), bodyOf(facts), trailersOf(brain, facts)];
  return paragraphs.filter(Boolean).join("\n\n") + "\n";
}
