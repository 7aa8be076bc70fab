import { formatDate } from "../../base/dates.ts";
import { oneLine } from "../../base/text.ts";
import type { Brain } from "../../store/brain/brain.ts";

export interface CommitFacts {
  /** The operation's name, for `{{action}}`. */
  action: string;
  lines: string[];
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

export function commitMessage(brain: Brain, facts: CommitFacts): string {
  const { message, dateFormat } = brain.config.commit;
  const fields = new Map([
    ["date", formatDate(brain.now(), dateFormat)],
    ["hostname", brain.host.machine],
    ["numFiles", String(facts.fileCount)],
    ["action", facts.action],
    ["session", facts.session],
  ]);
  const subject = oneLine(message.replace(/\{\{\s*(\w+)\s*\}\}/g, (whole, name) => fields.get(name) ?? whole));
  const lines = facts.lines.slice(0, MAX_LINES).map((line) => oneLine(line));
  if (facts.lines.length > MAX_LINES) lines.push(`and ${facts.lines.length - MAX_LINES} more`);
  const trailers = [
    ["Op", facts.op],
    ["Session", facts.session],
    ["Machine", brain.host.machine],
    ["Client", facts.client],
    ["User", facts.user],
    ...(facts.reverts ?? []).map((op) => ["Reverts", op]),
    ...[facts.approved].flat().map((how) => ["Approved", how]),
  ].flatMap(([name, value]) => value ? `Cabecao-${name}: ${oneLine(value)}` : []);
  return [subject || facts.action, lines.join("\n"), trailers.join("\n")].filter(Boolean).join("\n\n") + "\n";
}
