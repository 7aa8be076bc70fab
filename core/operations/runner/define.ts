// What defines an operation. Its MCP tool, its command, its help and its reference all derive from that.
import type * as z from "zod";
import type { Style } from "../../base/style.ts";
import type { Context } from "../../change/context.ts";
import type { Plan, WriteReceipt } from "../../change/plan.ts";

interface OperationBase<Schema extends z.ZodObject> {
  /** The MCP tool's name, and the file's. */
  name: string;
  /** The CLI command's name, where it differs. */
  command?: string;
  /** One line, for `--help` and the start of the tool's description. */
  summary: string;
  /** What else an agent needs in order to call it well. Every character counts against the tool list's size. */
  guidance?: string;
  input: Schema;
  /** Fields that the CLI takes as arguments, in order. The others become flags. */
  positional?: (keyof z.output<Schema> & string)[];
  /** The field that the CLI can also fill from `--file` or stdin. */
  content?: keyof z.output<Schema> & string;
  /** Whole command lines, for `--help` and the reference. */
  examples: string[];
  /** A file in `rules/permissions/`. Defaults to `search` or `write`, by effect. */
  profile?: string;
  /** When false, the MCP server leaves the tool out. */
  listed?(context: Context): boolean;
}

/** `read` changes nothing. `action` changes the repository by other means than one plan: sync, consolidation. */
export interface DirectOperation<Schema extends z.ZodObject, Result extends object> extends OperationBase<Schema> {
  effect: "read" | "action";
  /** True when it reaches beyond this machine. */
  openWorld?: boolean;
  run(input: z.output<Schema>, context: Context): Promise<Result>;
  render(result: Result, style: Style): string;
  /** The result in the `lines` format, for an operation whose input has a `format`. */
  lines?(result: Result): string[];
  exitCode?(result: Result): number;
}

/** Describes a change and leaves the disk and git to the write path, which may ask for the plan more than once. */
export interface WriteOperation<Schema extends z.ZodObject, Result extends object> extends OperationBase<Schema> {
  effect: "write";
  /** False when it only ever adds. */
  destructive: boolean;
  idempotent?: boolean;
  /** Slow work that the plan will need, done once, before other writers are made to wait. */
  prepare?(input: z.output<Schema>, context: Context): Promise<void>;
  plan(input: z.output<Schema>, context: Context): Promise<Plan<Result>>;
  render(result: Result & WriteReceipt, style: Style): string;
}

export type Operation = DirectOperation<z.ZodObject, object> | WriteOperation<z.ZodObject, object>;

export function operation<Schema extends z.ZodObject, Result extends object>(
  definition: DirectOperation<Schema, Result>,
): DirectOperation<Schema, Result> {
  return definition;
}

export function writeOperation<Schema extends z.ZodObject, Result extends object>(
  definition: WriteOperation<Schema, Result>,
): WriteOperation<Schema, Result> {
  return definition;
}
