import * as z from "zod";
import { LIMITS } from "../base/limits.ts";
import type { Style } from "../base/style.ts";
import { newSession } from "../change/caller.ts";
import { recall, type Recalled, type RecalledNote } from "../features/memory/recall.ts";
import { scope } from "../formats/notes/fields.ts";
import { operation } from "./runner/define.ts";
import { renderProvenance } from "./shared/render.ts";

function renderGroup(heading: string, notes: RecalledNote[], style: Style): string[] {
  const entries = notes.map((note) =>
    `${style.bold(note.title)}  ${style.dim(note.path)}  ${renderProvenance(note, style)}\n${
      note.content.replace(/^(?=.)/gm, "  ")
    }`
  );
  return entries.length > 0 ? [`${style.cyan(`# ${heading}`)}\n${entries.join("\n")}`] : [];
}

export default operation({
  name: "recall",
  summary: "Start a session: get the user's rules, last handoff, preferences and what bears on the task.",
  guidance: "Call it first.",
  effect: "read",
  input: z.object({
    task: z.string().optional().describe("What you are about to do"),
    scope: scope.optional(),
    budget_tokens: z.int().min(1).default(2000),
  }),
  positional: ["task"],
  examples: ['cabecao recall "migrate the shop database" --scope project:shop'],
  async run({ task, scope, budget_tokens }, { brain, caller }): Promise<Recalled & { session_handle: string }> {
    const session = caller.jobLimits?.session ?? newSession();
    if (caller.connection) caller.connection.session = session;
    const budget = caller.kind === "user" ? budget_tokens : Math.min(budget_tokens, LIMITS.maxReplyTokens);
    return { session_handle: session, ...await recall(brain, { task, scope, budget }) };
  },
  render({ session_handle, rules, handoff, preferences, gotchas, memories, used_tokens, omitted }, style): string {
    const groups = {
      Rules: rules,
      Handoff: handoff ? [handoff] : [],
      Preferences: preferences,
      Gotchas: gotchas,
      Memories: memories,
    };
    const blocks = Object.entries(groups).flatMap(([heading, notes]) => renderGroup(heading, notes, style));
    const footer = `Session ${session_handle}, about ${used_tokens} tokens${omitted ? `, ${omitted} left out` : ""}`;
    return [...blocks.length > 0 ? blocks : ["Nothing to recall yet."], style.dim(footer)].join("\n\n");
  },
});
