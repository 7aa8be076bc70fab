import { isMap } from "yaml";
import { Problem } from "../../base/problem.ts";
import { lineEndingOf } from "../../base/text.ts";
import { parseFlatYaml } from "./_flat_yaml.ts";
import { LONE_CR_FAULT, LONE_CR_FRONTMATTER, splitFrontmatter } from "./_frontmatter.ts";
import { isOwnKey } from "./_properties.ts";
import { applySplices, lineCounter } from "./_text.ts";
import { pairYaml } from "./_write_yaml.ts";
import { checkShape, checkSize, loadYaml, YamlFault } from "./_yaml.ts";
import { deepEqual, YamlEditor } from "./_yaml_editor.ts";
import { foldName } from "./names.ts";
import type { Frontmatter } from "./types.ts";

/** A key that the note spells in another letter case is the same key. */
function withChanges(before: Frontmatter, set: Frontmatter, remove: string[]): Frontmatter {
  const after = new Map(Object.entries(before));
  const spellings = Map.groupBy(after.keys(), foldName);
  function spellingsOf(key: string): string[] {
    if (Object.hasOwn(before, key) && !isOwnKey(key)) return [key];
    return spellings.get(foldName(key)) ?? [key];
  }
  for (const key of remove.flatMap(spellingsOf)) after.delete(key);
  checkShape(set);
  // The trip through JSON drops undefined values and turns dates into text.
  const plainValues: Frontmatter = JSON.parse(JSON.stringify(set));
  for (const [key, value] of Object.entries(plainValues)) {
    for (const spelling of spellingsOf(key)) after.set(spelling, value);
  }
  return Object.fromEntries(after);
}

function parsesTo(yaml: string, wanted: Frontmatter): boolean {
  try {
    const { values } = parseFlatYaml(yaml) ?? loadYaml(yaml);
    return deepEqual(values, wanted);
  } catch (error) {
    // An edit can break the YAML, as by removing an anchor that is still in use.
    if (error instanceof YamlFault && !error.pastLimit) return false;
    throw error;
  }
}

function editYaml(yaml: string, ending: string, set: Frontmatter, remove: string[]): string {
  const loaded = yaml === "" ? undefined : loadYaml(yaml);
  const before = loaded?.values ?? {};
  const after = withChanges(before, set, remove);
  if (deepEqual(before, after)) return yaml;

  const map = loaded?.document.contents;
  let edited: string;
  if (isMap(map)) {
    const editor = new YamlEditor(yaml, ending);
    editor.editMap(map, before, after);
    edited = applySplices(yaml, editor.splices);
  } else {
    edited = yaml + Object.entries(after).map(([key, value]) => pairYaml(key, value, "", ending)).join("");
  }
  checkSize(edited);
  if (parsesTo(edited, after)) return edited;
  throw new Problem(
    "invalid_note",
    "This change cannot be made without altering other properties, as when they share a YAML anchor.",
    "Edit the frontmatter by hand.",
  );
}

/** Sets and removes top-level keys, and changes no other byte. Undefined values are left out. */
export function editFrontmatter(text: string, set: Frontmatter, remove: string[] = []): string {
  const { bom, yaml, yamlStart } = splitFrontmatter(text);
  const ending = lineEndingOf(text);
  try {
    if (LONE_CR_FRONTMATTER.test(text)) throw new YamlFault(LONE_CR_FAULT);
    const edited = editYaml(yaml ?? "", ending, set, remove);
    if (yaml !== undefined) return text.slice(0, yamlStart) + edited + text.slice(yamlStart + yaml.length);
    return edited === "" ? text : `${bom}---${ending}${edited}---${ending}${text.slice(bom.length)}`;
  } catch (error) {
    if (!(error instanceof YamlFault)) throw error;
    if (error.pastLimit) {
      throw new Problem("too_large", `The frontmatter is refused: ${error.message}.`, "Put long text in the body.");
    }
    const line = lineCounter(text)(yamlStart + error.offset);
    throw new Problem(
      "invalid_note",
      `The frontmatter cannot be read at line ${line}: ${error.message}.`,
      "Correct the YAML at the top of the note, then try again.",
    );
  }
}

/** The text of a new note, which ends in a newline. */
export function composeNote(frontmatter: Frontmatter, body: string): string {
  const ending = lineEndingOf(body);
  // A body of one line break tells `editFrontmatter` which ending to use.
  const head = editFrontmatter(ending, frontmatter).slice(0, -ending.length);
  return head + body + (body === "" || body.endsWith("\n") ? "" : ending);
}
