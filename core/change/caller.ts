import { ulid } from "ulid";
import type { Identity } from "./identity.ts";
import type { Reason } from "./reasons.ts";

export const MODE_NAMES = ["read-only", "work-along", "standard", "strict", "hands-off", "autopilot"] as const;
/** How much an agent may do without asking. `policy/modes.ts` says what each allows. */
export type Mode = typeof MODE_NAMES[number];

export type Answer = "accept" | "decline" | "cancel";

/** What the user is asked to confirm. */
export interface Question {
  /** What would be done, then the diff. */
  summary: string;
  reasons: string[];
}

export function newSession(): string {
  return `s_${ulid()}`;
}

/** What lasts for one MCP connection. */
export class Connection {
  /** The session of writes that name none: the last `recall`'s. */
  session: string = newSession();
  /** Low-trust notes that were read here. A new `recall` does not clear them. */
  readonly influences: Set<string> = new Set();
}

/** The repository that a caller works in. Only the launcher looks at it. */
export interface Project {
  name: string;
  /** The folder names under which its memories may have been saved. */
  otherNames: string[];
  /** The top of the work tree, from which a memory's `files` count. */
  root: string;
  branch?: string;
}

export const FORMATS = ["json", "lines"] as const;
export type Format = typeof FORMATS[number];

export interface Caller extends Identity {
  channel: "cli" | "mcp";
  connection?: Connection;
  /** Who is signed in to `serve`. */
  remoteUser?: string;
  /** Modes that this caller is held to, on top of the machine's. They can only tighten it. */
  ceilings?: Mode[];
  /** Puts a question to the user: by elicitation, or at the terminal. */
  ask?(question: Question): Promise<Answer>;
  /** Set when the caller is held to one job, such as a consolidation. */
  jobLimits?: JobLimits;
  /** What a call that names no format gets. */
  defaultFormat?: Format;
  /** What a call that names no scope gets: `auto`, or a scope. */
  defaultScope?: string;
  /** What the scope `auto` stands for. Absent for a remote client, whose folders are not on this machine. */
  findProject?(): Promise<Project | undefined>;
}

export function formatOf(input: { format?: unknown }, caller: Caller): Format {
  return FORMATS.find((format) => format === input.format) ?? caller.defaultFormat ?? "json";
}

export interface JobLimits {
  /** Every write goes into this session, whatever it names. */
  session: string;
  /** Throws when the job may not make this call. */
  admit(operation: string, input: Record<string, unknown>): void;
  /** Throws once the job is over. Every write asks again under the writer lock. */
  requireOpen(): void;
  /** Whether the user allowed this operation's elevated changes beforehand. If not, no token helps. */
  allowsElevated(operation: string, reasons: Reason[]): boolean;
}
