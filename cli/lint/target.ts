// Shared by the launcher, which grants the folder, and the command, which reads it.
import type { HostFacts } from "../../core/base/host.ts";
import type { Args } from "../args.ts";

/** A baseline is written when it is new, or when that is asked for. */
export function writesBaseline(args: Args, exists: boolean): boolean {
  return args.has("baseline") && (!exists || args.flag("update-baseline"));
}

/**
 * What goes before a finding's path in a format that CI maps onto the repository: the folder as seen from the
 * workspace, or from the current folder when it was named from there.
 */
export function repositoryPrefix(
  root: string,
  named: string | undefined,
  host: Pick<HostFacts, "cwd" | "env">,
): string {
  const slashed = (path: string): string => `${path.replaceAll("\\", "/").replace(/\/$/, "")}/`;
  const isAbsolute = /^(?:[a-z]:)?[\\/~]/i.test(named ?? "");
  const bases = [host.env.GITHUB_WORKSPACE, host.env.CI_PROJECT_DIR, isAbsolute ? undefined : host.cwd];
  const base = bases.find((folder) => folder && slashed(root).startsWith(slashed(folder)));
  return base ? slashed(root).slice(slashed(base).length) : "";
}
