// All that other areas load of search by meaning until the user turns it on.
import type { Brain } from "../../store/brain/brain.ts";
import type { Meaning } from "./meaning.ts";
import { settingOf } from "./setting.ts";

export type { Meaning };

/** Undefined while it is off. */
export async function meaningOf(brain: Brain): Promise<Meaning | undefined> {
  if (!settingOf(brain.config).enabled) return undefined;
  const { meaningFor } = await import("./meaning.ts");
  return meaningFor(brain);
}
