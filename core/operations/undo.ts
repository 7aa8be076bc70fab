import * as z from "zod";
import { plural } from "../base/style.ts";
import { planUndo } from "../change/undo/undo.ts";
import { writeOperation } from "./runner/define.ts";

export default writeOperation({
  name: "undo",
  summary: "Take back an operation or a whole session, with a new commit.",
  guidance: "With no arguments, the last one; again, the one before. Later edits survive.",
  effect: "write",
  destructive: true,
  input: z.object({
    op: z.string().optional().describe("The op of a write"),
    session: z.string().optional().describe("A session_handle"),
  }).refine(({ op, session }) => !op || !session, "Give op or session, not both."),
  examples: ["cabecao undo", "cabecao undo --list", "cabecao undo --op 01JD5M8Y3V7Q2K9T4W6XZBCAHN --dry-run"],
  plan: (target, context) => planUndo(context, target),
  render({ undone, reverted, changed }, style): string {
    if (!changed) return "The notes are already as they were before that.";
    const lines = undone.map(({ actor, summary }) => `Undid ${style.bold(summary)} ${style.dim(`(${actor})`)}`);
    const unlisted = reverted.length - undone.length;
    if (unlisted > 0) lines.push(`and ${plural(unlisted, "other operation")}`);
    return lines.join("\n");
  },
});
