import type * as z from "zod";
import { toProblem } from "../../base/problem.ts";
import { warn } from "../../base/warn.ts";
import { audited } from "../../change/audit/log.ts";
import { type Caller, formatOf } from "../../change/caller.ts";
import type { Context } from "../../change/context.ts";
import { markReader } from "../../change/policy/low_trust_shown.ts";
import { allowanceOf, requireWritable } from "../../change/policy/modes.ts";
import type { WriteOutcome } from "../../change/write/write.ts";
import { DATA_NOTICE, LINES_NOTICE } from "../../features/lines/mod.ts";
import { withoutHiddenNames } from "../../store/brain/hidden_names.ts";
import { recover } from "../recovery/recover.ts";
import type { DirectOperation, Operation, WriteOperation } from "./define.ts";
import { readInput } from "./input.ts";

export function isOffered(operation: Operation, context: Context): boolean {
  const writable = allowanceOf(context.brain, context.caller).ordinary !== "refuse";
  return (operation.effect === "read" || writable) && (operation.listed?.(context) ?? true);
}

type Arguments = Record<string, unknown>;

function sessionOf(caller: Caller, named?: string): string | undefined {
  return caller.jobLimits?.session ?? named ?? caller.connection?.session;
}

async function performWrite(
  operation: WriteOperation<z.ZodObject, object>,
  sent: Arguments,
  context: Context,
): Promise<object> {
  const { brain, caller } = context;
  const { RESERVED_KEYS, write } = await import("../../change/write/write.ts");
  const { withNewNamesChecked } = await import("../../change/edit/new_names.ts");
  const { input, common, ignored } = readInput(operation, sent, RESERVED_KEYS);
  const session = sessionOf(caller, common.session_handle);
  const inSession = { ...context, session };
  await operation.prepare?.(input, inSession);
  const result = await write(context, {
    operation: operation.name,
    input,
    plan: async () => await withNewNamesChecked(brain, await operation.plan(input, inSession)),
    session,
    token: common.confirm_token,
    dryRun: common.dry_run,
    warnings: ignored ? ["provenance_ignored"] : [],
  });
  // The name of the note that the caller has just written tells it nothing new.
  await markReader(context, session, result, [sent, result.changed ? result.path : undefined]);
  return result;
}

async function performDirect(
  operation: DirectOperation<z.ZodObject, object>,
  sent: Arguments,
  context: Context,
): Promise<object> {
  const { brain, caller } = context;
  const { input, common } = readInput(operation, sent);
  const result = await brain.reading(() => operation.run(input, context));
  const reply: Arguments = { ...result, data_notice: DATA_NOTICE };
  if (operation.lines && formatOf(input, caller) === "lines") {
    reply.as_lines = [LINES_NOTICE, ...operation.lines(result)].join("\n");
  }
  await markReader(context, sessionOf(caller, common.session_handle), reply, sent);
  return reply;
}

async function dispatch(operation: Operation, sent: Arguments, context: Context): Promise<object> {
  const { brain, caller } = context;
  // A command recovers once, as it starts. A server must also finish what other processes leave while it runs.
  // A failure must not stop reading; a write meets it again, and is refused.
  if (caller.channel === "mcp") {
    await recover(brain).catch((error) => warn("Interrupted work could not be finished yet", error));
  }
  caller.jobLimits?.admit(operation.name, sent);
  if (operation.effect !== "read") requireWritable(brain, caller);
  if (operation.effect === "write") return await performWrite(operation, sent, context);
  return await performDirect(operation, sent, context);
}

/** The text of a result that was asked for in the `lines` format. A front end gives it in place of the rest. */
export function linesOf(result: object): string | undefined {
  return "as_lines" in result && typeof result.as_lines === "string" ? result.as_lines : undefined;
}

/** Runs an operation for any front end: the CLI and the servers have no rule of their own. */
export function perform<Schema extends z.ZodObject, Result extends object>(
  operation: DirectOperation<Schema, Result>,
  sent: Arguments,
  given: Context,
): Promise<Result>;
export function perform<Schema extends z.ZodObject, Result extends object>(
  operation: WriteOperation<Schema, Result>,
  sent: Arguments,
  given: Context,
): Promise<WriteOutcome<Result>>;
export function perform(operation: Operation, sent: Arguments, given: Context): Promise<object>;
export function perform(operation: Operation, sent: Arguments, given: Context): Promise<object> {
  const { caller } = given;
  const brain = given.brain.seenBy(caller.kind);
  const context = { ...given, brain };
  return audited(context, operation.name, sent, async () => {
    try {
      return await dispatch(operation, sent, context);
    } catch (error) {
      // A refusal may quote a note too, as when it lists the headings to choose from.
      const session = typeof sent.session_handle === "string" ? sent.session_handle : undefined;
      await markReader(context, sessionOf(caller, session), toProblem(error).toJSON(), sent);
      throw await withoutHiddenNames(brain, error, sent);
    }
  });
}
