import { namesIn } from "../../base/files.ts";
import { JOURNAL_DIR, STATE_DIR } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { recoveries } from "./kinds.ts";

/**
 * The default export of `kinds/<kind>.ts`, called for each journal entry named `<kind>` or `<kind>.anything`. The
 * entry's owner may well be alive: a recovery takes the owner's lock, or finds it held, before it does anything.
 */
export type Recovery = (brain: Brain, entry: string) => Promise<void>;

/** Finishes or reverts whatever killed processes have left in the journal. */
export async function recover(brain: Brain): Promise<void> {
  const entries = namesIn(`${brain.root}/${STATE_DIR}/${JOURNAL_DIR}`);
  // The write comes first: the others build on a work tree that matches HEAD.
  const ordered = [...entries.filter((entry) => entry === "write"), ...entries.filter((entry) => entry !== "write")];
  for (const entry of ordered) {
    const [kind] = entry.split(".");
    if (!Object.hasOwn(recoveries, kind)) continue;
    const { default: recovery } = await recoveries[kind]();
    await recovery(brain, entry);
  }
}
