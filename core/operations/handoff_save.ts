import * as z from "zod";
import { branchField } from "../features/memory/input.ts";
import { itemsOf, planHandoff } from "../features/memory/save_handoff.ts";
import { scopeOrAuto } from "../formats/notes/fields.ts";
import { writeOperation } from "./runner/define.ts";

const items = z.array(z.string()).optional();

export default writeOperation({
  name: "handoff_save",
  command: "handoff",
  summary: "End a session: save where the work stands, for the next recall.",
  guidance: "Save what lasts with remember first.",
  effect: "write",
  destructive: false,
  input: z.object({
    done: items.describe("What was finished"),
    next: items.describe("What comes next"),
    decisions: items,
    gotchas: items,
    scope: scopeOrAuto.optional(),
    branch: branchField.optional(),
  }).refine((handoff) => itemsOf(handoff).length > 0, "Say what was done or comes next."),
  examples: ['cabecao handoff --scope project:shop --done "Moved carts to Postgres" --next "Drop the Redis keys"'],
  plan: planHandoff,
  render({ path, episode, scope }, style): string {
    const saved = `Saved ${style.bold(path ?? "")} and ${episode}`;
    return scope === "global" ? saved : `${saved} for ${scope}`;
  },
});
