// A handoff tells the next session where the work stands. The episode beside it stays as the record of this one.
import { addDays, type Day } from "../../base/dates.ts";
import type { Context } from "../../change/context.ts";
import { wikilinkTo } from "../../change/edit/linking.ts";
import { pathFor } from "../../change/edit/new_note.ts";
import { creation, type Plan } from "../../change/plan.ts";
import { composeNote } from "../../formats/notes/mod.ts";
import { titleFrom } from "../../formats/notes/title.ts";
import { openHandoffs } from "./handoffs.ts";
import { findWorkplace, isInScope } from "./scope.ts";
import { placeOfSession } from "./sessions.ts";

const LIFE_DAYS = 30;

export interface Handoff {
  done?: string[];
  next?: string[];
  decisions?: string[];
  gotchas?: string[];
  scope?: string;
  branch?: string;
}

export interface SavedHandoff {
  episode: string;
  scope: string;
  branch?: string;
  expires_at: Day;
  superseded: string[];
}

function bulletOf(item: string): string {
  return `- ${item.trim().replace(/^- /, "").replace(/\r?\n/g, "\n  ")}\n`;
}

/** A list under each heading that has items. */
function sections(lists: Record<string, string[] | undefined>): string {
  return Object.entries(lists).flatMap(([heading, list = []]) => {
    const bullets = list.filter((item) => item.trim()).map(bulletOf);
    return bullets.length > 0 ? `## ${heading}\n\n${bullets.join("")}` : [];
  }).join("\n");
}

export function itemsOf({ done = [], next = [], decisions = [], gotchas = [] }: Handoff): string[] {
  return [...done, ...next, ...decisions, ...gotchas].filter((item) => item.trim());
}

export async function planHandoff(handoff: Handoff, { brain, caller, session }: Context): Promise<Plan<SavedHandoff>> {
  const day = brain.today();
  const index = await brain.index();
  const recalled = placeOfSession(brain, session);
  const workplace = await findWorkplace(index, caller, handoff.scope ?? recalled?.scope);
  const scope = workplace.scope ?? "global";
  const recalledBranch = recalled && isInScope(recalled, workplace) ? recalled.branch : undefined;
  const branch = handoff.branch ?? workplace.project?.branch ?? recalledBranch;
  const earlier = openHandoffs(index, workplace, day).filter((row) =>
    isInScope(row, workplace) && row.branch === branch
  );

  const name = [scope.replace(/^project:/, ""), branch].filter(Boolean).join(" on ");
  const topic = titleFrom(itemsOf(handoff).join("\n"));
  // With the machine's name, two that hand off on one day do not make a conflict copy.
  const path = pathFor(brain, "handoff", `handoff ${brain.host.machine} ${name}`);
  const episode = pathFor(brain, "episode", topic);
  const properties = {
    type: "handoff",
    title: `Handoff for ${name}, ${day}`,
    scope,
    branch,
    expires_at: addDays(day, LIFE_DAYS),
    supersedes: earlier.length > 0 ? earlier.map((row) => wikilinkTo(index, row.path)) : undefined,
  };
  const happened = { Done: handoff.done, Decisions: handoff.decisions, Gotchas: handoff.gotchas };
  const episodeText = sections({ ...happened, "Left to do": handoff.next });
  return {
    changes: [
      creation(path, composeNote(properties, sections({ Next: handoff.next, ...happened }))),
      creation(episode, composeNote({ type: "episode", title: topic, scope }, episodeText)),
    ],
    lines: [`add handoff: ${properties.title}`, `add episode: ${topic}`],
    result: { episode, scope, branch, expires_at: properties.expires_at, superseded: earlier.map((row) => row.path) },
  };
}
