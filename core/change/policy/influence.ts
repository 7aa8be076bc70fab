import type { Brain } from "../../store/brain/brain.ts";
import type { Caller } from "../caller.ts";
import { hasLedger, withLedger } from "./ledger.ts";

const CLI_WINDOW_MS = 30 * 60_000;
const SESSION_WINDOW_MS = 30 * 86_400_000;

/** Who carries the mark besides the connection, and for how long. */
function holders(caller: Caller, session: string | undefined): [holder: string, windowMs: number][] {
  const found: [string, number][] = session ? [[`session:${session}`, SESSION_WINDOW_MS]] : [];
  return caller.channel === "cli" ? [...found, [`client:${caller.client}`, CLI_WINDOW_MS]] : found;
}

/** The low-trust notes in a reply: any object with a `path` and `trust: "low"`. */
export function lowTrustIn(value: unknown, found: Set<string> = new Set()): Set<string> {
  if (typeof value !== "object" || value === null) return found;
  const { path, trust } = value as { path?: unknown; trust?: unknown };
  if (trust === "low" && typeof path === "string") found.add(path);
  for (const [key, inner] of Object.entries(value)) if (key !== "frontmatter") lowTrustIn(inner, found);
  return found;
}

export function recordInfluences(brain: Brain, caller: Caller, session: string | undefined, paths: Set<string>): void {
  if (caller.kind === "user" || paths.size === 0) return;
  for (const path of paths) caller.connection?.influences.add(path);
  const carriers = holders(caller, session);
  if (carriers.length === 0) return;
  try {
    store(brain, carriers.map(([holder]) => holder), paths);
  } catch (error) {
    // A brain that cannot be written can still be read, and has no write to mark.
    if (!/readonly|unable to open/.test(String(error))) throw error;
  }
}

function store(brain: Brain, carriers: string[], paths: Set<string>): void {
  const now = brain.now().getTime();
  withLedger(brain, (ledger) => {
    const insert = ledger.prepare("INSERT OR REPLACE INTO influences VALUES (?, ?, ?)");
    ledger.exec("BEGIN IMMEDIATE");
    ledger.prepare("DELETE FROM influences WHERE at < ?").run(now - SESSION_WINDOW_MS);
    for (const holder of carriers) for (const path of paths) insert.run(holder, path, now);
    ledger.exec("COMMIT");
  });
}

/** The low-trust notes that this writer has read, oldest first. */
export function influencesOn(brain: Brain, caller: Caller, session: string | undefined): string[] {
  if (caller.kind === "user") return [];
  const stored = !hasLedger(brain) ? [] : withLedger(brain, (ledger) => {
    const select = ledger.prepare("SELECT path FROM influences WHERE holder = ? AND at >= ? ORDER BY at");
    return holders(caller, session)
      .flatMap(([holder, windowMs]) => select.all(holder, brain.now().getTime() - windowMs))
      .map(({ path }) => String(path));
  });
  return [...new Set([...stored, ...caller.connection?.influences ?? []])];
}
