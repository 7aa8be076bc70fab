import type { Style } from "../core/base/style.ts";
import type { Caller } from "../core/change/caller.ts";
import type { Brain } from "../core/store/brain/brain.ts";
import type { Args } from "./args.ts";
import type { WorkerHost } from "./door.ts";
import type { Terminal } from "./terminal.ts";

export const GROUPS = ["Read", "Write", "Oversee", "Check", "Sync", "Models", "Serve", "Set up"] as const;

export interface ArgumentSpec {
  name: string;
  description: string;
  required?: boolean;
  variadic?: boolean;
  choices?: readonly string[];
}

export interface OptionSpec {
  /** Without the dashes, and the key to read it by: `dry-run`, `no-clients`. */
  name: string;
  description: string;
  /** What to call the value in help. Without it, the option is a switch. */
  value?: string;
  valueOptional?: boolean;
  repeatable?: boolean;
  hidden?: boolean;
  choices?: readonly string[];
}

/** All that the launcher knows of a command: enough to parse it, explain it and choose its sandbox. */
export interface CommandSpec {
  /** `llm on` is a subcommand, and needs a command `llm` beside it. */
  name: string;
  summary: string;
  details?: string;
  group: typeof GROUPS[number];
  /** A file in `rules/permissions/`. */
  profile: string;
  userOnly?: boolean;
  /** Adds a line to the audit log, as operations and user-only commands do anyway. */
  audited?: boolean;
  /** True when it always reads the index: the launcher then lists the brain's files while the worker starts. */
  scansAhead?: boolean;
  hidden?: boolean;
  arguments?: ArgumentSpec[];
  options?: OptionSpec[];
  /** Whole command lines. */
  examples: string[];
}

export interface Cli {
  host: WorkerHost;
  caller: Caller;
  /** Throws `not_a_brain` when the profile's brain is optional and none was found. */
  readonly brain: Brain;
  readonly hasBrain: boolean;
  /** Real, absolute paths for the arguments that the profile grants as `argument:NAME`. */
  paths: Record<string, string[]>;
  /** The name given with `--as`. */
  as?: string;
  json: boolean;
  style: Style;
  /** Needs the `terminal` service in the profile. */
  terminal: Terminal;
  /** Shows on stderr, at a terminal, once the work has taken a second. */
  progress(label: string, done?: number, total?: number): void;
}

export interface Outcome {
  /** What `--json` prints. Leave it out only when the command owns stdout. */
  data?: object;
  /** What a person reads. Control characters other than our own colours are made harmless before it is printed. */
  text?: string;
  /** Printed as it is, for formats that a program reads. */
  raw?: string;
  exitCode?: number;
}

/** The default export of a file in `cli/commands/`, alone or in a list. It replaces an operation's of that name. */
export interface Command extends CommandSpec {
  run(args: Args, cli: Cli): Promise<Outcome>;
}
