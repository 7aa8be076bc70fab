import { plural } from "../../base/style.ts";
import { countVisiblePrivate, describeVisiblePrivate, reportHidden } from "../../features/hide/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { ABOUT_HIDDEN_FILE, ASK_THE_USER, hiddenNameTest } from "../../store/brain/hidden_names.ts";
import { type Finding, ok, type Verdict, warning } from "./finding.ts";

/** What is hidden, and how much, is for the user alone. Throws when the list is not valid. */
export async function checkHiding(brain: Brain): Promise<Verdict[]> {
  const count = countVisiblePrivate(brain);
  const message = count > 0 ? describeVisiblePrivate(count) : "Agents can read no private note.";
  const verdicts = [count > 0 ? warning(message, "Run `cabecao hide --private`.") : ok(message)];
  if (brain.reader !== "user" || brain.seenBy("agent").hiding.isEmpty) return verdicts;

  const { entries, notes } = await reportHidden(brain);
  verdicts.push(ok(`Hidden from agents: ${plural(notes, "note")}.`));
  for (const { kind, value, notes, other_files } of entries) {
    if (kind !== "path" || notes + other_files > 0) continue;
    verdicts.push(warning(`${value} is hidden, but no file is there.`, "If it was renamed, run `cabecao hide` on it."));
  }
  return verdicts;
}

/** Git and the last sync name files too. */
export async function withoutHiddenFiles(brain: Brain, findings: Finding[]): Promise<Finding[]> {
  const namesHiddenFile = await hiddenNameTest(brain);
  return findings.map((finding) => {
    const { name, message, fix } = finding;
    if (name === "hiding" || !namesHiddenFile(`${message} ${fix ?? ""}`)) return finding;
    return { ...finding, message: ABOUT_HIDDEN_FILE, fix: fix && ASK_THE_USER };
  });
}
