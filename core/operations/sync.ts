import * as z from "zod";
import { operation } from "./runner/define.ts";

export default operation({
  name: "sync",
  summary: "Commit outside edits, merge the remote's changes, and push.",
  guidance: "status is ok, busy, blocked (a secret), offline or error. A clash keeps both texts.",
  effect: "action",
  openWorld: true,
  profile: "sync",
  input: z.object({}),
  examples: ["cabecao sync", "cabecao sync --detach", "cabecao sync --repair"],
  run: async (_input, { brain }) => await (await import("../features/sync/mod.ts")).syncBrain(brain),
  exitCode: ({ status }) => status === "ok" || status === "busy" ? 0 : 1,
  render({ status, message, conflicts, warnings, next_step }, style): string {
    const failed = status !== "ok" && status !== "busy";
    return [
      failed ? `${style.red(status[0].toUpperCase() + status.slice(1))}: ${message}` : message,
      ...conflicts.map(({ path, copy }) => `${style.yellow("Conflict")}: ${path} changed on both sides; see ${copy}`),
      ...warnings.map((warning) => `${style.yellow("Note")}: ${warning}`),
      ...next_step ? [style.dim(`Next: ${next_step}`)] : [],
    ].join("\n");
  },
});
