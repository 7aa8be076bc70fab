// What `init` tells of the files that it adds, and of the first sync.
import { plural, someOf, type Style } from "../core/base/style.ts";
import type { ReportedSecret } from "../core/formats/secrets/folder.ts";
import type { InitResult } from "../core/setup/init/mod.ts";

/** A new brain's empty folders are named once each, without the file that keeps them in git. */
function addedNames({ added }: InitResult): string {
  return [...new Set(added.map((path) => path.replace(/\/.*/s, "/")))].join(", ");
}

function placeOf({ path, line, commit }: ReportedSecret): string {
  return commit ? `${path} in commit ${commit.slice(0, 8)}` : `${path}:${line}`;
}

function secretLines({ dir, first_sync: { secrets, secrets_total } }: InitResult, style: Style): string[] {
  if (secrets_total === 0) return [];
  const places = someOf(secrets, placeOf, secrets_total);
  const history = secrets.some(({ commit }) => commit) ? " --history" : "";
  return [
    `${style.yellow("It would be blocked")} by ${plural(secrets_total, "possible secret")}: ${places}.`,
    `  Take each out, or accept it with: cabecao scan ${JSON.stringify(dir)} --allow${history}`,
  ];
}

export function renderFirstSync(result: InitResult, style: Style): string[] {
  const { added, committed, dry_run, first_sync: { commits, paths, left_out, problems, secrets_total } } = result;
  const lines: string[] = [];
  if (added.length > 0) lines.push(`${dry_run ? "Would add" : "Added"} ${addedNames(result)}`);
  if (committed > 0) lines.push(`${dry_run ? "Would commit" : "Committed"} ${plural(committed, "file")} of yours.`);
  const sync = result.action === "existing" ? "The next sync" : "The first sync";
  if (commits === 0) lines.push(`${sync} has no file of yours left to commit.`);
  else lines.push(`${sync} will commit ${plural(commits, "file")}: ${someOf(paths, String, commits)}.`);
  lines.push(...left_out, ...secretLines(result, style));
  for (const problem of problems) lines.push(`${style.yellow("It would fail")}: ${problem}`);
  if (secrets_total + problems.length === 0) lines.push("Nothing in the folder would block it.");
  return lines;
}
