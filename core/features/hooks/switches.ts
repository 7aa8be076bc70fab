// The `hooks` section of `.cabecao.json`, in which the user switches parts of the hooks off.
import { isMapping } from "../../base/json.ts";
import { Problem } from "../../base/problem.ts";
import type { BrainConfig } from "../../formats/config/brain_config.ts";
import { CONFIG_FILE } from "../../formats/paths/layout.ts";

const SWITCHES = ["start", "prompt", "file", "reminder", "handoff", "end"] as const;
export type Switch = typeof SWITCHES[number];

/** A mistake here stops all hooks, since it may have been meant to stop one. */
export function switchedOff({ hooks }: BrainConfig): Switch[] {
  const section = hooks ?? true;
  if (typeof section === "boolean") return section ? [] : [...SWITCHES];
  const isSwitch = ([name, on]: [string, unknown]): boolean =>
    SWITCHES.some((known) => known === name) && typeof on === "boolean";
  if (isMapping(section) && Object.entries(section).every(isSwitch)) {
    return SWITCHES.filter((name) => section[name] === false);
  }
  throw new Problem(
    "invalid_config",
    `"hooks" in ${CONFIG_FILE} is not valid, so the hooks do nothing.`,
    `Give true or false for any of ${SWITCHES.join(", ")}.`,
  );
}
