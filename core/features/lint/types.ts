import type { Trust } from "../../formats/notes/types.ts";

/** Worst first. */
export const SEVERITIES = ["error", "warning", "info"] as const;
export type Severity = typeof SEVERITIES[number];

export interface Finding {
  rule: string;
  severity: Severity;
  path: string;
  line: number;
  column?: number;
  message: string;
  fix: string;
  /** Every file concerned, when the finding is about a group. */
  paths?: string[];
  /** Stays the same while lines are added or removed around the finding. */
  fingerprint: string;
  /** The note's provenance, because the message may quote its words. */
  origin?: string;
  trust?: Trust;
  edited_by?: string;
  /** The line itself, shortened and without secrets, when it was asked for. */
  source?: string;
}

/** A check that did not run. It is never counted as clean. */
export interface NotChecked {
  rule: string;
  reason: string;
  /** How severe a finding it may hide. Absent when the folder has nothing that the rule could apply to. */
  severity?: Severity;
  path?: string;
  line?: number;
}

export interface LintReport {
  /** Worst first, then by path and line. */
  findings: Finding[];
  /** Counts all findings, whatever the limit. */
  counts: Record<Severity, number>;
  by_rule: Record<string, number>;
  total: number;
  notes: number;
  not_checked: NotChecked[];
  /** How many findings the baseline hid. */
  baselined: number;
  truncated: boolean;
}

/** One file of one operation's commit. */
export interface Change {
  path: string;
  op: string;
  actor: "agent" | "user";
  client?: string;
  approval?: string;
  date?: string;
  undone: boolean;
}

export interface Rename {
  from: string;
  to: string;
}
