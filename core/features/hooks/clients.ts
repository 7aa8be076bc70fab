import { Problem } from "../../base/problem.ts";
import { embeddedRules } from "../../formats/rules/embedded.ts";
import type { HookRule } from "./schema.ts";

/** By the hooks' own name, or by any name of the client. Not parsed, to spare zod: `rules test` checks each file. */
export function hookRuleNamed(name: string): HookRule {
  const known: string[] = [];
  for (const { id, data } of embeddedRules("clients")) {
    const { aliases = [], hooks } = data as { aliases?: string[]; hooks?: HookRule };
    if (!hooks) continue;
    if ([hooks.name, id, ...aliases].includes(name.toLowerCase())) return hooks;
    known.push(hooks.name);
  }
  throw new Problem("usage", "No client of that name has hooks.", `Choose from ${known.join(", ")}.`);
}
