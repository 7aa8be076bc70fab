import { formatDate } from "../../core/base/dates.ts";
import { Problem } from "../../core/base/problem.ts";
import type { Style } from "../../core/base/style.ts";
import { type AuditEntry, readAudit } from "../../core/change/audit/log.ts";
import { REQUEST_TOOL } from "../../core/features/ask/layout.ts";
import { parseDay } from "../../core/formats/notes/mod.ts";
import type { Brain } from "../../core/store/brain/brain.ts";
import { hiddenNameTest } from "../../core/store/brain/hidden_names.ts";
import type { Command } from "../command.ts";

const UNIT_MS: Record<string, number> = { s: 1_000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

function parseSince(text: string, now: Date): Date {
  const [, count, unit] = text.toLowerCase().match(/^(\d{1,6}) ?([smhdw])$/) ?? [];
  if (unit) return new Date(now.getTime() - Number(count) * UNIT_MS[unit]);
  const hasTime = /^\d{4}-\d\d-\d\d[T ]\d/.test(text);
  const moment = new Date(hasTime ? text : `${parseDay(text)}T00:00`);
  if (!Number.isNaN(moment.getTime())) return moment;
  throw new Problem(
    "usage",
    "--since takes a length of time, a date or an ISO time.",
    "Try 30m, 12h, 7d or 2026-03-14.",
  );
}

/** An agent learns neither the provider nor how it answered. */
function forAgent(entry: AuditEntry): AuditEntry {
  const { time, actor, tool, outcome } = entry;
  return tool === REQUEST_TOOL ? { time, actor, tool, outcome } : entry;
}

/** A call that did not go through has the path as it was typed, which may be any spelling of a hidden one. */
async function withoutHiddenFiles(brain: Brain, entries: AuditEntry[]): Promise<AuditEntry[]> {
  if (brain.hiding.isEmpty) return entries;
  const namesHiddenFile = await hiddenNameTest(brain);
  const { visible } = (await brain.index()).filesByVisibility();
  const visiblePaths = new Set(visible);
  return entries.flatMap((entry) => {
    const { path, ...withoutPath } = entry;
    if (path === undefined) return [entry];
    if (entry.outcome !== "refused" && namesHiddenFile(path)) return [];
    return [visiblePaths.has(path) ? entry : withoutPath];
  });
}

function renderOutcome({ outcome, refusal }: AuditEntry, style: Style): string {
  if (refusal) return style.red(refusal);
  return outcome === "ok" ? style.green(outcome) : style.yellow(outcome);
}

function renderEntry(entry: AuditEntry, style: Style): string {
  const { time, actor, tool, path, approval, host, status } = entry;
  const when = formatDate(new Date(time), "YYYY-MM-DD HH:mm:ss");
  const columns = [style.dim(when), actor, style.bold(tool), renderOutcome(entry, style)];
  if (path) columns.push(path);
  if (host) columns.push(`${host} ${status ?? ""}`);
  if (approval) columns.push(`approved by ${approval}`);
  return columns.join("  ");
}

export default {
  name: "audit",
  summary: "Show every call made on this machine: who, what, when and how it ended.",
  group: "Oversee",
  profile: "history",
  options: [
    { name: "since", value: "when", description: "Such as 30m, 12h, 7d or a date" },
    { name: "limit", value: "n", description: "Only the last so many" },
  ],
  examples: ["cabecao audit --since 12h", "cabecao audit --json"],
  async run(args, { brain, caller, style }) {
    const since = args.text("since");
    const logged = readAudit(brain, since === undefined ? undefined : parseSince(since, brain.now()));
    const all = await withoutHiddenFiles(brain, logged);
    const limit = args.number("limit");
    const latest = limit ? all.slice(-limit) : all;
    const entries = caller.kind === "user" ? latest : latest.map(forAgent);
    const text = entries.map((entry) => renderEntry(entry, style)).join("\n") || "No calls.";
    return { data: { entries, total: all.length }, text };
  },
} satisfies Command;
