// What each mode lets agents do, and this machine's settings for modes and pausing.
import { replaceFile } from "../../base/disk.ts";
import { readText, removeAll, statOf } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { type Caller, type Mode, MODE_NAMES } from "../caller.ts";

/** From the tightest. `approve` is a confirmation that a token alone cannot give. */
const LEVELS = ["refuse", "approve", "confirm", "run"] as const;
export type Level = typeof LEVELS[number];

export interface Allowance {
  ordinary: Level;
  elevated: Level;
}

export const MODES: Record<Mode, Allowance & { summary: string }> = {
  "read-only": { ordinary: "refuse", elevated: "refuse", summary: "Agents only read." },
  "work-along": { ordinary: "confirm", elevated: "confirm", summary: "You confirm every write." },
  standard: { ordinary: "run", elevated: "confirm", summary: "You confirm elevated actions." },
  strict: {
    ordinary: "run",
    elevated: "approve",
    summary: "You confirm elevated actions yourself; a token is not enough.",
  },
  "hands-off": { ordinary: "run", elevated: "refuse", summary: "Elevated actions are refused without asking you." },
  autopilot: { ordinary: "run", elevated: "run", summary: "Elevated actions run, marked for your review." },
};

export interface ModeSettings {
  mode: Mode;
  clients: Record<string, Mode>;
}

/** Undefined when the file is damaged. */
function parseModes(text: string): ModeSettings | undefined {
  let settings: Partial<ModeSettings> | null;
  try {
    settings = JSON.parse(text);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
  const { mode, clients } = settings ?? {};
  if (!mode || clients === undefined || clients === null) return undefined;
  const allKnown = [mode, ...Object.values(clients)].every((name) => MODE_NAMES.includes(name));
  return allKnown ? { mode, clients } : undefined;
}

/** A damaged file reads as read-only: a setting that was lost must not loosen anything. */
export function readModes(brain: Brain): ModeSettings {
  const text = readText(`${brain.stateDir}/mode.json`);
  if (text === undefined) return { mode: "standard", clients: {} };
  return parseModes(text) ?? { mode: "read-only", clients: {} };
}

export function writeModes(brain: Brain, settings: ModeSettings): Promise<void> {
  return replaceFile(`${brain.stateDir}/mode.json`, JSON.stringify(settings, null, 2) + "\n");
}

export function modeOf(brain: Brain, client: string): Mode {
  const { mode, clients } = readModes(brain);
  return Object.hasOwn(clients, client) ? clients[client] : mode;
}

export function isPaused(brain: Brain): boolean {
  return statOf(`${brain.stateDir}/paused`) !== undefined;
}

export function setPaused(brain: Brain, paused: boolean): void {
  if (paused) Deno.writeTextFileSync(`${brain.stateDir}/paused`, "");
  else removeAll(`${brain.stateDir}/paused`);
}

function tightest(levels: Level[]): Level {
  return LEVELS.find((level) => levels.includes(level)) ?? "refuse";
}

/** Modes bind agents. The user is only ever asked to confirm what is elevated. */
export function allowanceOf(brain: Brain, caller: Caller): Allowance {
  if (caller.kind === "user") return MODES.standard;
  const modes = [modeOf(brain, caller.client), ...caller.ceilings ?? []].map((mode) => MODES[mode]);
  return {
    ordinary: tightest(modes.map(({ ordinary }) => ordinary)),
    elevated: tightest(modes.map(({ elevated }) => elevated)),
  };
}

/** Throws when this caller may change nothing at all. */
export function requireWritable(brain: Brain, caller: Caller): void {
  if (caller.kind === "agent" && isPaused(brain)) {
    throw new Problem("paused", "The user has paused all writes by agents.", "Ask the user to run `cabecao resume`.");
  }
  if (allowanceOf(brain, caller).ordinary === "refuse") {
    throw new Problem("human_only", "This brain is read-only for you.", "Tell the user what you would have changed.");
  }
  caller.jobLimits?.requireOpen();
}
