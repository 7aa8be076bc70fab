import * as z from "zod";
import { LIMITS } from "../base/limits.ts";
import type { Style } from "../base/style.ts";
import { formatOf, newSession } from "../change/caller.ts";
import type { Context } from "../change/context.ts";
import { titledText } from "../features/lines/mod.ts";
import { branchField, filesField } from "../features/memory/input.ts";
import { recall } from "../features/memory/recall.ts";
import {
  type Recalled,
  recalledLines,
  type RecalledNote,
  sectionsOf,
  sessionLine,
} from "../features/memory/recalled.ts";
import { findWorkplace, isProjectScope } from "../features/memory/scope.ts";
import { recordSession } from "../features/memory/sessions.ts";
import { recordUses } from "../features/memory/uses.ts";
import { scopeOrAuto } from "../formats/notes/fields.ts";
import { operation } from "./runner/define.ts";
import { formatField } from "./shared/format.ts";
import { renderProvenance } from "./shared/render.ts";

const input = z.object({
  task: z.string().optional().describe("What you are about to do, in full"),
  files: filesField.optional().describe("Paths that you will touch"),
  scope: scopeOrAuto.optional(),
  branch: branchField.optional(),
  budget_tokens: z.int().min(1).default(2000),
  format: formatField,
});

type Reply = Recalled & { session_handle: string };

async function startSession(
  request: z.output<typeof input>,
  { brain, caller }: Context,
  explain: boolean,
): Promise<Reply> {
  const { task, files, branch, budget_tokens } = request;
  const session = caller.jobLimits?.session ?? newSession();
  if (caller.connection) caller.connection.session = session;
  const index = await brain.index();
  const workplace = await findWorkplace(index, caller, request.scope);
  const budget = caller.kind === "user" ? budget_tokens : Math.min(budget_tokens, LIMITS.maxReplyTokens);
  const format = formatOf(request, caller);
  const recalled = await recall(brain, index, { task, files, workplace, branch, budget, format, explain });
  const { scope } = workplace;
  if (scope && isProjectScope(scope)) recordSession(brain, session, { scope, branch: recalled.branch });
  if (!explain) recordUses(brain, sectionsOf(recalled).flatMap(([, notes]) => notes));
  return { session_handle: session, ...recalled };
}

function renderNote(note: RecalledNote, style: Style): string {
  const facts = [note.date, note.pinned && "pinned", note.branch && `on ${note.branch}`].filter(Boolean).join(" · ");
  const text = titledText(note.title, note.content) + (note.truncated ? "…" : "");
  const lines = [
    `${style.cyan(note.path)}  ${renderProvenance(note, style)}  ${style.dim(facts)}`,
    text.replace(/^(?=.)/gm, "  "),
  ];
  if (note.why) lines.push(style.yellow(`  Why: ${note.why}`));
  return lines.join("\n");
}

function render(reply: Reply, style: Style): string {
  const section = (heading: string, entries: string[]): string => [style.bold(`# ${heading}`), ...entries].join("\n");
  const blocks = sectionsOf(reply).map(([heading, notes]) =>
    section(heading, notes.map((note) => renderNote(note, style)))
  );
  if (blocks.length === 0) blocks.push("Nothing to recall yet.");
  if (reply.left_out?.length) {
    blocks.push(section("Left out", reply.left_out.map(({ path, why }) => `${path}  ${style.yellow(why)}`)));
  }
  const omitted = reply.omitted > 0 ? `, ${reply.omitted} left out` : "";
  const footer = `${sessionLine(reply)}, about ${reply.used_tokens} tokens${omitted}`;
  return [...reply.notices.map(style.yellow), ...blocks, style.dim(footer)].join("\n\n");
}

const recallOperation = operation({
  name: "recall",
  summary: "Start a session: get the user's rules, last handoff, preferences and what bears on the task.",
  guidance: "Call it first, and again when the task changes. Of two memories that clash, trust the newer.",
  effect: "read",
  input,
  positional: ["task"],
  examples: [
    'cabecao recall "migrate the shop database" --scope project:shop',
    "cabecao recall --scope auto --files src/cart.ts --format lines",
  ],
  run: (request, context) => startSession(request, context, false),
  render,
  lines: recalledLines,
});

export default recallOperation;

/** For `recall --explain`. It chooses as the format asked for would, and is always shown in full. */
export const explainedRecall = operation({
  ...recallOperation,
  run: (request, context) => startSession(request, context, true),
  lines: undefined,
});
