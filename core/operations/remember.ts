import type { Style } from "../base/style.ts";
import { oneLine } from "../base/text.ts";
import type { WriteReceipt } from "../change/plan.ts";
import { memoryInput } from "../features/memory/input.ts";
import type { Remembered } from "../features/memory/plans.ts";
import type { RelatedNote, ShownNote } from "../features/memory/related.ts";
import { planMemory, prepareMemory } from "../features/memory/remember.ts";
import { shortRefOf } from "../formats/notes/short_ref.ts";
import { writeOperation } from "./runner/define.ts";

const REASONS: Record<RelatedNote["reason"], string> = {
  similar: "",
  same_entity: " (has that name)",
  forgotten: " (was forgotten)",
};
const MAX_SHOWN_LENGTH = 200;

function renderNote(note: ShownNote, style: Style, remark = ""): string {
  return `  ${note.date}  ${style.bold(shortRefOf(note))}  ${oneLine(note.content, MAX_SHOWN_LENGTH)}${
    style.yellow(remark)
  }`;
}

function render(result: Remembered & WriteReceipt, style: Style): string {
  const { decision, scope, candidates, related, retired } = result;
  const place = style.bold(result.path ?? "") + (scope === "global" ? "" : ` for ${scope}`);
  if (decision === "skipped") return result.path ? `Already remembered in ${place}` : "Skipped.";
  if (decision === "updated") return `Updated ${place}`;
  if (decision === "superseded") {
    return [
      `Remembered in ${place}, in place of:`,
      ...retired.map((note) => renderNote(note, style)),
    ].join("\n");
  }

  const shown = [
    ...candidates.map((note) => renderNote(note, style)),
    ...related.map((note) => renderNote(note, style, REASONS[note.reason])),
  ];
  if (decision === "needs_resolution") {
    const advice = "Run it again with --resolution create, skip, update:ID or supersede:ID.";
    return [style.yellow("Not saved yet: something like it is there."), ...shown, advice].join("\n");
  }
  if (shown.length === 0) return `Remembered in ${place}`;
  const advice =
    "If it corrects, adds to or repeats one, run it again with --resolution supersede:ID, update:ID (whole text) or skip.";
  return [`Remembered in ${place}`, "Related:", ...shown, advice].join("\n");
}

export default writeOperation({
  name: "remember",
  summary: "Save one lasting thing, in a sentence or two that stand alone.",
  guidance:
    "Fill in type, when and files. If it corrects or repeats a note in the reply's `related`, repeat the call with resolution.",
  effect: "write",
  destructive: false,
  input: memoryInput,
  positional: ["content"],
  content: "content",
  examples: [
    'cabecao remember "Answer in Portuguese" --type preference',
    'cabecao remember "Totals are in cents" --type gotcha --scope auto --when "showing prices" --files "src/cart/**"',
    'cabecao remember "The shop runs on Postgres 17" --subject Shop --predicate database --object "Postgres 17"',
  ],
  prepare: (memory, { brain }) => prepareMemory(brain, memory),
  plan: (memory, context) => planMemory(context, memory),
  render,
});
