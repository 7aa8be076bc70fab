import * as z from "zod";
import { addDays } from "../base/dates.ts";
import { wikilinkTo } from "../change/edit/linking.ts";
import { pathFor, titleFrom } from "../change/edit/new_note.ts";
import { creation } from "../change/plan.ts";
import { scope } from "../formats/notes/fields.ts";
import { composeNote, foldName } from "../formats/notes/mod.ts";
import { writeOperation } from "./runner/define.ts";

const LIFE_DAYS = 30;
const items = z.array(z.string()).optional();

function sections(lists: Record<string, string[] | undefined>): string {
  return Object.entries(lists).flatMap(([heading, list = []]) => {
    const bullets = list.filter((item) => item.trim()).map((item) =>
      `- ${item.trim().replace(/^- /, "").replace(/\r?\n/g, "\n  ")}\n`
    );
    return bullets.length > 0 ? `## ${heading}\n\n${bullets.join("")}` : [];
  }).join("\n");
}

export default writeOperation({
  name: "handoff_save",
  command: "handoff",
  summary: "End a session: save where the work stands, for the next recall.",
  effect: "write",
  destructive: false,
  input: z.object({
    done: items.describe("What was finished"),
    next: items.describe("What comes next"),
    decisions: items,
    gotchas: items,
    scope: scope.optional(),
  }).refine(
    ({ done, next, decisions, gotchas }) => sections({ done, next, decisions, gotchas }),
    "Say what was done or comes next.",
  ),
  examples: ['cabecao handoff --scope project:shop --done "Moved carts to Postgres" --next "Drop the Redis keys"'],
  async plan({ done, next, decisions, gotchas, scope = "global" }, { brain }) {
    const day = brain.today();
    const index = await brain.index();
    const earlier = index.notes({ types: ["handoff"], scope, currentOn: day }, 50).filter((row) =>
      foldName(row.scope ?? "global") === foldName(scope)
    );
    const name = scope.replace(/^project:/, "");
    const topic = titleFrom([...done ?? [], ...next ?? [], ...decisions ?? [], ...gotchas ?? []].join("\n"));
    // With the machine's name, two that hand off on one day do not make a conflict copy.
    const handoff = pathFor(brain, "handoff", `handoff ${brain.host.machine} ${name}`);
    const episode = pathFor(brain, "episode", topic);
    const properties = {
      type: "handoff",
      title: `Handoff for ${name}, ${day}`,
      scope,
      expires_at: addDays(day, LIFE_DAYS),
      supersedes: earlier.length > 0 ? earlier.map(({ path }) => wikilinkTo(index, path)) : undefined,
    };
    const happened = { Done: done, Decisions: decisions, Gotchas: gotchas };
    return {
      changes: [
        creation(handoff, composeNote(properties, sections({ Next: next, ...happened }))),
        creation(
          episode,
          composeNote({ type: "episode", title: topic, scope }, sections({ ...happened, "Left to do": next })),
        ),
      ],
      lines: [`add handoff: ${properties.title}`, `add episode: ${topic}`],
      result: { episode, expires_at: properties.expires_at, superseded: earlier.map(({ path }) => path) },
    };
  },
  render: ({ path, episode }, style) => `Saved ${style.bold(path ?? "")} and ${episode}`,
});
