import { Problem } from "../../base/problem.ts";
import { plural } from "../../base/style.ts";
import { emptyReport, type ScanReport } from "../../formats/secrets/folder.ts";
import { scanCommits } from "../../formats/secrets/history.ts";
import { loadScanner, redactName } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";

export interface Outgoing {
  finds: ScanReport["secrets"];
  taintedBlobs: Set<string>;
}

const MAX_LISTED = 50;

/** Scans each file, name and message in the commits that the remote lacks, whatever made them. */
export async function scanOutgoing(brain: Brain, head: string, theirs: string | undefined): Promise<Outgoing> {
  const report = emptyReport();
  // Of a merge, only what neither parent had: the rest is scanned where it came from, or is on the remote already.
  const range = ["-c", head, ...theirs ? [`^${theirs}`] : [], "--"];
  const taintedBlobs = await scanCommits(brain.git, range, await loadScanner(brain.root), report);
  const [unchecked] = report.unchecked;
  if (!unchecked) return { finds: report.secrets, taintedBlobs };
  throw new Problem(
    "too_large",
    `${redactName(unchecked.path)} could not be scanned (${unchecked.reason}), so nothing was pushed.`,
    "Take it out of that commit, or push once with plain git.",
  );
}

export function unpushedSecrets(finds: Outgoing["finds"], nextStep: string): Problem {
  const secrets = finds.slice(0, MAX_LISTED).map((find) => ({ ...find, path: redactName(find.path) }));
  const places = secrets.slice(0, 3).map(({ path, line, column, rule, commit, in: part }) =>
    `${part === "commit_message" ? "the message" : `${path}:${line}:${column}`} (${rule}) in ${commit?.slice(0, 8)}`
  );
  return new Problem(
    "secret_detected",
    `Found ${plural(finds.length, "possible secret")} in a commit that is not yet pushed: ${places.join(", ")}` +
      `${
        finds.length > 3 ? " and more" : ""
      }. Nothing was pushed. Cleaning the file is not enough: see \`sync --repair\`.`,
    nextStep,
    { secrets },
  );
}
