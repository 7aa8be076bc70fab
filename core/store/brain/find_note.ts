import { decode, encode } from "../../base/files.ts";
import { LIMITS } from "../../base/limits.ts";
import { Problem } from "../../base/problem.ts";
import { withSection } from "../../formats/config/brain_config.ts";
import { HIDDEN_SECTION } from "../../formats/config/hidden_list.ts";
import { decodeNote, isMarkdown, type Note, parseNote, wikilinkTarget } from "../../formats/notes/mod.ts";
import { CONFIG_FILE } from "../../formats/paths/layout.ts";
import type { Brain } from "./brain.ts";
import { dailyNote } from "./daily_note.ts";

const MAX_SUGGESTIONS = 3;
const MAX_QUOTED_NAME_LENGTH = 200;
const MAX_LISTED_MATCHES = 8;

export interface NoteFile {
  path: string;
  bytes: Uint8Array;
  note: Note;
}

/** Reads a file that `locate` or the index has named. */
export function loadNote({ root, hiding }: Brain, path: string): NoteFile {
  const isSettings = path === CONFIG_FILE;
  if (!isSettings && hiding.hides(path)) throw new Problem("not_found", "There is no such note.", "Search again.");
  if (Deno.statSync(`${root}/${path}`).size > LIMITS.noteBytes) {
    throw new Problem("too_large", `${path} is over ${LIMITS.noteBytes / 2 ** 20} MB.`, "Split it in an editor.");
  }
  const onDisk = Deno.readFileSync(`${root}/${path}`);
  const bytes = isSettings && !hiding.isEmpty ? encode(withSection(decode(onDisk), HIDDEN_SECTION, undefined)) : onDisk;
  const text = decodeNote(bytes);
  if (text === undefined) {
    throw new Problem(
      "invalid_note",
      `${path} is not UTF-8 text, so it is left alone.`,
      "Save it as UTF-8 in an editor.",
    );
  }
  return { path, bytes, note: parseNote(path, text) };
}

async function notFound(brain: Brain, name: string): Promise<Problem> {
  const daily = dailyNote(brain, name);
  if (daily) {
    const next = "Start it with `cabecao daily TEXT`, or by appending to it.";
    return new Problem("not_found", `There is no note for ${daily.day} yet.`, next, { suggestions: [] });
  }
  const index = await brain.index();
  const suggestions = index.similarNames(name, MAX_SUGGESTIONS);
  const next = suggestions.length > 0 ? `Did you mean ${suggestions.join(", ")}?` : "Find it with `search` or `list`.";
  return new Problem("not_found", `There is no note "${name.slice(0, MAX_QUOTED_NAME_LENGTH)}".`, next, {
    suggestions,
  });
}

/** The path of the file that a path names, with or without `.md`. */
export function fileNamed(brain: Brain, path: string): string | undefined {
  // The settings name what is hidden, so `locate` hides them too. `loadNote` gives them without that section.
  if (path === CONFIG_FILE) return path;
  const candidates = isMarkdown(path) || path.startsWith(".") ? [path] : [`${path}.md`, path];
  for (const candidate of candidates) {
    const found = brain.locate(candidate);
    if (found.kind === "file") return found.path;
  }
  const daily = dailyNote(brain, path);
  return daily && brain.locate(daily.path).kind === "file" ? daily.path : undefined;
}

/** Finds a note by path, id, wikilink, file name, title or alias. With several, the first is the one to use. */
export async function findPaths(brain: Brain, reference: string): Promise<string[]> {
  const name = wikilinkTarget(reference) ?? reference;
  const exact = fileNamed(brain, name);
  const hasFolder = name.includes("/");
  if (exact && (hasFolder || isMarkdown(name) || name === CONFIG_FILE)) return [exact];
  const index = await brain.index();
  const byId = index.byId(name)?.path;
  const byLink = index.resolve({ target: name, syntax: "wiki" }, "");
  const byName = hasFolder ? [] : index.named(name.replace(/\.md$/i, "")).map(({ path }) => path);
  const found = [exact, byId, byLink, ...byName]
    .filter((path) => path !== undefined)
    .filter((path) => brain.locate(path).kind === "file");
  if (found.length === 0) throw await notFound(brain, name);
  return [...new Set(found)];
}

export async function requireNote(brain: Brain, reference: string): Promise<NoteFile> {
  const [path] = await findPaths(brain, reference);
  return loadNote(brain, path);
}

/** For a change, where a guess among several notes would edit the wrong one. */
export async function requireOnePath(brain: Brain, reference: string): Promise<string> {
  const exact = fileNamed(brain, wikilinkTarget(reference) ?? reference);
  if (exact) return exact;
  // A full file name that is not there is a mistake, even when a note elsewhere has that name.
  if (isMarkdown(reference)) throw await notFound(brain, reference);
  const paths = await findPaths(brain, reference);
  if (paths.length === 1) return paths[0];
  throw new Problem(
    "invalid_argument",
    `"${reference}" names several notes.`,
    `Give one of ${paths.slice(0, MAX_LISTED_MATCHES).join(", ")}.`,
  );
}
