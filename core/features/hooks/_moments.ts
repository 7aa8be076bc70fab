// What happens at each moment of a session. Each gives the text for the model, if there is any.
import { LIMITS } from "../../base/limits.ts";
import { Problem } from "../../base/problem.ts";
import { requireWritable } from "../../change/policy/modes.ts";
import { projectPath } from "../memory/files.ts";
import { keptPaths, keptRequest, writeHandoff } from "./_handoff.ts";
import { MAX_CHARACTERS, textForFiles, textForPrompt } from "./_matches.ts";
import { REMINDER_OPENING, takeReminder } from "./_reminder.ts";
import type { HookCall } from "./call.ts";
import type { Moment } from "./schema.ts";
import { removeExpired } from "./state_files.ts";
import { isWorded } from "./wording.ts";

type Text = Promise<string | undefined>;

/** The reasons for a start after which the model's context no longer holds what it was given. */
const EMPTYING_SOURCES = ["compact", "clear"];
const MAX_EDITED_FILES = 30;

/** False while the brain is paused, or read-only for this client. */
function mayWrite({ brain, caller }: HookCall): boolean {
  try {
    requireWritable(brain, caller);
    return true;
  } catch (error) {
    if (error instanceof Problem) return false;
    throw error;
  }
}

async function startSync(call: HookCall): Promise<void> {
  if (mayWrite(call)) await call.host.launcher.detach_sync.start();
}

/** Loaded late, since a prompt has no use for all that `recall` brings. */
async function startText(call: HookCall, limit = call.rule.limit): Text {
  const { textForStart } = await import("./_start.ts");
  return await textForStart(call, limit);
}

/** A handoff that cannot be scanned is not kept, and that must not cost the session its memories. */
async function forHandoff(call: HookCall, keep: () => Promise<void>): Promise<void> {
  if (!call.isOn("handoff")) return;
  try {
    await keep();
  } catch (error) {
    call.session.request = undefined;
    call.noteFailure(error);
  }
}

async function onStart(call: HookCall): Text {
  const { brain, event, session } = call;
  removeExpired(brain.stateDir, brain.now());
  session.ended = false;
  if (EMPTYING_SOURCES.includes(event.source ?? "")) session.given = [];
  if (!call.isOn("start")) return undefined;
  // First, so that a recall that runs out of time still leaves the sync to bring the index up to date.
  if (event.source !== "compact") await startSync(call).catch(call.noteFailure);
  return await startText(call);
}

async function onPrompt(call: HookCall): Text {
  const { brain, session, event: { prompt } } = call;
  // Some clients pass the reminder back as if the user had written it.
  if (prompt === "" || prompt.includes(REMINDER_OPENING)) return undefined;
  const isAssent = isWorded("assent", prompt);
  session.corrected ||= isWorded("correction", prompt);
  if (!isAssent || session.request === undefined) {
    session.activeAt = brain.now().getTime();
    await forHandoff(call, async () => {
      session.request = await keptRequest(brain, prompt);
    });
  }
  const start = session.owesStart ? await startText(call, call.rule.limit - MAX_CHARACTERS) : undefined;
  if (isAssent || !call.isOn("prompt")) return start;
  const memories = await textForPrompt(call, prompt.slice(0, LIMITS.queryCharacters));
  return start && memories ? `${start}\n${memories}` : start ?? memories;
}

/** Notes the tool's use, and gives the files that it touched, from the project's top where they lie in it. */
async function noteTool(call: HookCall): Promise<string[]> {
  const { brain, session, host, folder } = call;
  const { kind, paths } = call.event.tool ?? { kind: "other", paths: [] };
  session.toolUses++;
  session.settled ||= kind === "save";
  if (paths.length === 0) return [];
  const resolved = await host.launcher.hook.resolve(folder, paths);
  const root = (await call.project)?.root;
  // A note's name may be hidden from the next session's agent.
  const files = resolved.filter(({ path, isFile }) =>
    (isFile || kind !== "shell") && !path.startsWith(`${brain.root}/`)
  )
    .map(({ path }) => projectPath(path, root));
  if (kind !== "edit" || files.length === 0) return files;
  session.hasEdited = true;
  session.activeAt = brain.now().getTime();
  await forHandoff(call, async () => {
    session.edited = [...new Set([...await keptPaths(brain, files), ...session.edited])].slice(0, MAX_EDITED_FILES);
  });
  return files;
}

async function onTool(call: HookCall): Text {
  const files = await noteTool(call);
  // A compaction can come in the middle of a turn.
  if (call.session.owesStart) return await startText(call);
  return files.length > 0 && call.isOn("file") ? await textForFiles(call, files) : undefined;
}

async function onEdited(call: HookCall): Text {
  await noteTool(call);
  return undefined;
}

function onCompact({ session, isOn }: HookCall): Text {
  session.given = [];
  session.owesStart = isOn("start");
  return Promise.resolve(undefined);
}

async function onStop(call: HookCall): Text {
  call.session.stoppedAt = call.brain.now().getTime();
  await forHandoff(call, () => writeHandoff(call));
  removeExpired(call.brain.stateDir, call.brain.now());
  return call.isOn("reminder") && mayWrite(call) ? takeReminder(call) : undefined;
}

async function onEnd(call: HookCall): Text {
  const { session } = call;
  // Some clients send it several times.
  if (session.ended) return undefined;
  session.ended = true;
  // A turn that the user interrupts has no stop.
  if (session.activeAt > session.stoppedAt) await forHandoff(call, () => writeHandoff(call));
  session.request = undefined;
  if (call.isOn("end")) await startSync(call).catch(call.noteFailure);
  return undefined;
}

export const MOMENTS: Record<Moment, (call: HookCall) => Text> = {
  start: onStart,
  prompt: onPrompt,
  tool: onTool,
  edited: onEdited,
  compact: onCompact,
  stop: onStop,
  end: onEnd,
};
