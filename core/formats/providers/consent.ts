// What the user agreed to at `llm on`, and how a worker asks the launcher for it.
import type { Provider, Values } from "./provider.ts";

export interface Consent {
  on: boolean;
  provider: string;
  model: string;
  /** One of the two is the destination. */
  url?: string;
  program?: Program;
  /** What the user gave in place of the provider's own address. */
  base_url?: string;
  /** A provider file of the user's, as it was: a later edit to it waits for the next `llm on`. */
  definition?: Provider;
  per_hour: number;
  per_session: number;
  timeout_seconds: number;
}

export interface Key {
  /** A keyed hash of the key and its destination, and its name in the keychain. */
  id: string;
  value: string;
}

/** An executable and its whole environment, both as they were when the user confirmed them. */
export interface Program {
  path: string;
  env: Record<string, string>;
}

export interface AgentResult {
  ok: boolean;
  stdout: string;
  timedOut?: boolean;
  /** Why it did not run at all. */
  cause?: string;
}

/** The launcher's `llm` service. */
export interface Gate {
  /** The consent in force for this caller, if any. */
  consent(): Promise<Consent | undefined>;
  /** The same, with its keys, and how many of those could not be fetched. */
  open(): Promise<{ consent: Consent; keys: Key[]; lost: number } | undefined>;
  runAgent(values: Values): Promise<AgentResult>;
}
