import { isMap } from "yaml";
import { Problem } from "../../base/problem.ts";
import { lineEndingOf } from "../../base/text.ts";
import { editJson } from "./_edit_json.ts";
import { splitFrontmatter } from "./_frontmatter.ts";
import { isOwnKey } from "./_properties.ts";
import { readFrontmatter } from "./_read_frontmatter.ts";
import { applySplices, keepingLoneCr, lineCounter } from "./_text.ts";
import { editToml } from "./_toml.ts";
import { pairYaml } from "./_write_yaml.ts";
import { checkShape, loadYaml, YamlFault } from "./_yaml.ts";
import { deepEqual, YamlEditor } from "./_yaml_editor.ts";
import { foldName } from "./names.ts";
import type { Frontmatter, FrontmatterFormat } from "./types.ts";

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

function parsesTo(format: FrontmatterFormat, source: string, wanted: Frontmatter): boolean {
  try {
    const { values } = readFrontmatter(format, source);
    return deepEqual(values, wanted);
  } catch (error) {
    // An edit can break the YAML, as by removing an anchor that is still in use.
    if (error instanceof YamlFault && !error.pastLimit) return false;
    throw error;
  }
}

function editYaml(yaml: string, ending: string, before: Frontmatter, after: Frontmatter): string {
  const map = yaml === "" ? undefined : loadYaml(yaml).document.contents;
  if (!isMap(map)) return yaml + Object.entries(after).map(([key, value]) => pairYaml(key, value, "", ending)).join("");
  const editor = new YamlEditor(yaml, ending);
  editor.editMap(map, before, after);
  return applySplices(yaml, editor.splices);
}

const EDITORS = { yaml: editYaml, toml: editToml, json: editJson };

function editHead(text: string, set: Frontmatter, remove: string[]): string {
  const { bom, format = "yaml", source, sourceStart } = splitFrontmatter(text);
  const ending = lineEndingOf(text);
  const before = readFrontmatter(format, source ?? "").values;
  const after = withChanges(before, set, remove);
  if (deepEqual(before, after)) return text;

  const edited = EDITORS[format](source ?? "", ending, before, after);
  const result = source === undefined
    ? `${bom}---${ending}${edited}---${ending}${text.slice(bom.length)}`
    : text.slice(0, sourceStart) + edited + text.slice(sourceStart + source.length);
  if (parsesTo(format, splitFrontmatter(result).source ?? "", after)) return result;
  throw new Problem(
    "invalid_note",
    "This change cannot be made without altering other properties, as when they share a YAML anchor.",
    "Edit the frontmatter by hand.",
  );
}

/** Sets and removes top-level keys, in the note's own format, and changes no other byte. Undefined values are left out. */
export function editFrontmatter(text: string, set: Frontmatter, remove: string[] = []): string {
  try {
    return keepingLoneCr(text, (lines) => editHead(lines, set, remove));
  } catch (error) {
    if (!(error instanceof YamlFault)) throw error;
    if (error.pastLimit) {
      throw new Problem("too_large", `The frontmatter is refused: ${error.message}.`, "Put long text in the body.");
    }
    const line = lineCounter(text)(splitFrontmatter(text).sourceStart + error.offset);
    throw new Problem(
      "invalid_note",
      `The frontmatter cannot be read at line ${line}: ${error.message}.`,
      "Correct it at the top of the note, then try again.",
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
