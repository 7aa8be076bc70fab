// Answers one event from a client's session, so that memory arrives without the agent asking for it.
import { toProblem } from "../../base/problem.ts";
import type { Context } from "../../change/context.ts";
import { MOMENTS } from "./_moments.ts";
import { projectFor } from "./_project.ts";
import type { HookCall, HookHost } from "./call.ts";
import type { HookEvent } from "./event.ts";
import { contextReply, quietReply, reminderReply } from "./reply.ts";
import { recordRun } from "./runs.ts";
import type { HookRule } from "./schema.ts";
import { withSession } from "./session.ts";
import { switchedOff } from "./switches.ts";

/** Gives what to print. A failure is recorded for `doctor`, and the client is given a reply that adds nothing. */
export async function answerEvent(context: Context, host: HookHost, rule: HookRule, event: HookEvent): Promise<string> {
  const { brain, caller } = context;
  const answered = { rule, event };
  const failures: unknown[] = [];
  const noteFailure = (error: unknown): void => void failures.push(error);
  let text: string | undefined;
  try {
    const off = switchedOff(brain.config);
    const isOn: HookCall["isOn"] = (name) => !off.includes(name);
    const folder = event.folder ?? host.cwd;
    text = await withSession(brain, rule.name, event.session, async (session) => {
      const project = projectFor(brain, host, event.moment, folder);
      const call = { brain, caller, ...answered, host, session, folder, project, isOn, noteFailure };
      const [given] = await Promise.all([MOMENTS[event.moment](call), project]);
      return given;
    });
  } catch (error) {
    noteFailure(error);
  }
  recordRun(brain.stateDir, rule.name, event.name, failures.length > 0 ? toProblem(failures[0]) : undefined);
  if (text === undefined) return quietReply(answered);
  return event.moment === "stop" ? reminderReply(answered, text) : contextReply(answered, text);
}
