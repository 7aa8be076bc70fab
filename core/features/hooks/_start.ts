// The text for a session's start: a recall for the project and branch, and the automatic handoff.
import { encode } from "../../base/files.ts";
import { newSession } from "../../change/caller.ts";
import type { NoteIndex } from "../../store/index/mod.ts";
import { LINES_NOTICE } from "../lines/mod.ts";
import { recall } from "../memory/recall.ts";
import { type Recalled, recalledLines, type RecalledNote, sectionsOf } from "../memory/recalled.ts";
import { workplaceOf } from "../memory/scope.ts";
import { recordSession } from "../memory/sessions.ts";
import { chooseFresh, indexForHook } from "./_freshness.ts";
import { missingFileRemarks, recordGiven, wasGiven } from "./_giving.ts";
import { handoffLines, latestHandoff } from "./_handoff.ts";
import type { HookCall } from "./call.ts";

const BUDGET_TOKENS = 2_000;
const HEADING = "From the user's second brain, cabecao.";

function notesOf(recalled: Recalled): RecalledNote[] {
  return sectionsOf(recalled).flatMap(([, notes]) => notes);
}

function keeping(recalled: Recalled, isKept: (note: RecalledNote) => boolean): Recalled {
  const { rules, handoff, other_handoffs, preferences, gotchas, memories } = recalled;
  return {
    ...recalled,
    rules: rules.filter(isKept),
    handoff: handoff && isKept(handoff) ? handoff : null,
    other_handoffs: other_handoffs.filter(isKept),
    preferences: preferences.filter(isKept),
    gotchas: gotchas.filter(isKept),
    memories: memories.filter(isKept),
  };
}

/** Drops whole notes from the end, and rules and pinned memories last of all. */
function fitted(recalled: Recalled, fits: (recalled: Recalled) => boolean): Recalled {
  let rest = recalled;
  while (!fits(rest)) {
    const notes = notesOf(rest);
    const last = notes.findLast((note) => !note.pinned && !rest.rules.includes(note)) ?? notes.at(-1);
    if (!last) break;
    rest = { ...keeping(rest, (note) => note !== last), omitted: rest.omitted + 1 };
  }
  return rest;
}

/** None when the agent saved a handoff after the last thing that the automatic one tells of. */
async function automaticLines(call: HookCall, index: NoteIndex, saved: RecalledNote | null): Promise<string[]> {
  const project = await call.project;
  const handoff = call.isOn("handoff") ? latestHandoff(call, project) : undefined;
  if (!handoff) return [];
  const savedAt = saved ? index.note(saved.path)?.modifiedMs ?? 0 : 0;
  const key = `handoff ${handoff.activeAt}`;
  if (savedAt >= handoff.activeAt || call.session.given.includes(key)) return [];
  call.session.given.push(key);
  return handoffLines(handoff, project?.branch);
}

/** `limit` is in bytes. */
export async function textForStart(call: HookCall, limit: number): Promise<string> {
  const { brain, session } = call;
  const index = await indexForHook(brain, true);
  const workplace = workplaceOf(index, await call.project);
  const { recalled, notes } = await chooseFresh(index, async (outdated) => {
    const all = await recall(brain, index, { workplace, budget: BUDGET_TOKENS, format: "lines" });
    const recalled = keeping(all, ({ path }) => !outdated.has(path));
    return { recalled, notes: notesOf(recalled) };
  });
  const rows = index.readMemories({}, (reader) => reader.at(notes.map(({ path }) => path)));
  const remarks = await missingFileRemarks(call, rows);
  for (const note of notes) note.content += remarks.get(note.path) ?? "";

  const handle = session.handle ?? newSession();
  const automatic = await automaticLines(call, index, recalled.handoff);
  const render = (shown: Recalled): string =>
    [`${HEADING} ${LINES_NOTICE}`, ...recalledLines({ ...shown, session_handle: handle }), ...automatic].join("\n");
  // A session that is resumed still holds what it was given.
  const unseen = keeping(recalled, (note) => !wasGiven(call, note));
  const shown = fitted(unseen, (candidate) => encode(render(candidate)).length <= limit);
  const text = render(shown);

  session.handle = handle;
  session.owesStart = false;
  if (workplace.project && workplace.scope) {
    recordSession(brain, handle, { scope: workplace.scope, branch: recalled.branch });
  }
  recordGiven(call, notesOf(shown), text);
  return text;
}
