// What a hook prints: each client reads its own form, and drops any other.
import type { HookEvent } from "./event.ts";
import type { HookRule } from "./schema.ts";
import { fillTemplate } from "./template.ts";

interface Answered {
  rule: HookRule;
  event: HookEvent;
}

function replyLine({ rule, event }: Answered, fields: object): string {
  const reply = { ...rule.events[event.name].always, ...fields };
  return Object.keys(reply).length > 0 ? `${JSON.stringify(reply)}\n` : "";
}

export function quietReply(answered: Answered): string {
  return replyLine(answered, {});
}

export function contextReply(answered: Answered, text: string): string {
  return replyLine(answered, fillTemplate(answered.rule.context, { event: answered.event.name, text }));
}

export function reminderReply(answered: Answered, text: string): string {
  return replyLine(answered, fillTemplate(answered.rule.reminder, { text }));
}
