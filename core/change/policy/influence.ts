// Remembers which low-trust notes an agent has read, so that what it writes afterwards can say so.
import type { Brain } from "../../store/brain/brain.ts";
import type { Caller } from "../caller.ts";
import { hasLedger, withLedger } from "./ledger.ts";

const CLI_WINDOW_MS = 30 * 60_000;
const SESSION_WINDOW_MS = 30 * 24 * 60 * 60_000;

/** A session or a client that the ledger keeps influences for, and how long they count. */
interface Holder {
  key: string;
  windowMs: number;
}

/** An MCP connection keeps its own influences in memory. The CLI has no connection, so its client's name serves. */
function holdersOf(caller: Caller, session: string | undefined): Holder[] {
  const holders: Holder[] = [];
  if (session) holders.push({ key: `session:${session}`, windowMs: SESSION_WINDOW_MS });
  if (caller.channel === "cli") holders.push({ key: `client:${caller.client}`, windowMs: CLI_WINDOW_MS });
  return holders;
}

/** The low-trust notes in a reply: any object with a `path` and `trust: "low"`. */
export function lowTrustIn(value: unknown, found: Set<string> = new Set()): Set<string> {
  if (typeof value !== "object" || value === null) return found;
  if ("trust" in value && value.trust === "low" && "path" in value && typeof value.path === "string") {
    found.add(value.path);
  }
  for (const [key, inner] of Object.entries(value)) {
    // A note's own properties could claim anything.
    if (key !== "frontmatter") lowTrustIn(inner, found);
  }
  return found;
}

export function recordInfluences(brain: Brain, caller: Caller, session: string | undefined, paths: Set<string>): void {
  if (caller.kind === "user" || paths.size === 0) return;
  for (const path of paths) caller.connection?.influences.add(path);
  const holders = holdersOf(caller, session);
  if (holders.length === 0) return;
  try {
    storeInfluences(brain, holders, paths);
  } catch (error) {
    // A brain that cannot be written can still be read, and will see no write to be influenced.
    if (!/readonly|unable to open/.test(String(error))) throw error;
  }
}

function storeInfluences(brain: Brain, holders: Holder[], paths: Set<string>): void {
  const now = brain.now().getTime();
  withLedger(brain, (ledger) => {
    const insert = ledger.prepare("INSERT OR REPLACE INTO influences VALUES (?, ?, ?)");
    ledger.exec("BEGIN IMMEDIATE");
    ledger.prepare("DELETE FROM influences WHERE at < ?").run(now - SESSION_WINDOW_MS);
    for (const { key } of holders) {
      for (const path of paths) insert.run(key, path, now);
    }
    ledger.exec("COMMIT");
  });
}

function storedInfluences(brain: Brain, holders: Holder[]): string[] {
  if (!hasLedger(brain)) return [];
  const now = brain.now().getTime();
  return withLedger(brain, (ledger) => {
    const select = ledger.prepare("SELECT path FROM influences WHERE holder = ? AND at >= ? ORDER BY at");
    const rows = holders.flatMap(({ key, windowMs }) => select.all(key, now - windowMs));
    return rows.map(({ path }) => String(path));
  });
}

/** The low-trust notes that this writer has read, oldest first. */
export function influencesOn(brain: Brain, caller: Caller, session: string | undefined): string[] {
  if (caller.kind === "user") return [];
  const stored = storedInfluences(brain, holdersOf(caller, session));
  const inConnection = caller.connection?.influences ?? [];
  return [...new Set([...stored, ...inConnection])];
}
