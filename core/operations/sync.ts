import * as z from "zod";
import { operation } from "./runner/define.ts";

/** `busy` is no failure: another sync is doing the work. */
function hasFailed(status: string): boolean {
  return status !== "ok" && status !== "busy";
}

export default operation({
  name: "sync",
  summary: "Commit outside edits, merge the remote's changes, and push.",
  guidance: "status is ok, busy, blocked (see next_step), offline or error. A clash keeps both texts.",
  effect: "action",
  openWorld: true,
  profile: "sync",
  input: z.object({}),
  examples: ["cabecao sync", "cabecao sync --detach", "cabecao sync --repair"],
  async run(_input, { brain }) {
    const { syncBrain } = await import("../features/sync/mod.ts");
    return await syncBrain(brain);
  },
  exitCode: ({ status }) => hasFailed(status) ? 1 : 0,
  render({ status, message, conflicts, warnings, next_step }, style): string {
    const label = status[0].toUpperCase() + status.slice(1);
    const lines = [hasFailed(status) ? `${style.red(label)}: ${message}` : message];
    for (const { path, copy } of conflicts) {
      lines.push(`${style.yellow("Conflict")}: ${path} changed on both sides; see ${copy}`);
    }
    for (const warning of warnings) lines.push(`${style.yellow("Note")}: ${warning}`);
    if (next_step) lines.push(style.dim(`Next: ${next_step}`));
    return lines.join("\n");
  },
});
