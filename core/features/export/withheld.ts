// The notes that an export may not name.
import { filtersOn, LFS } from "../../base/git/filters.ts";
import { ignoredAmong } from "../../base/git/ignored.ts";
import { namesOfNotes, privateNotes } from "../../change/policy/private_notes.ts";
import { parseNote } from "../../formats/notes/mod.ts";
import { isMemory } from "../../formats/paths/layout.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { NoteIndex, NoteRow } from "../../store/index/mod.ts";
import { PrivateNames } from "../../store/search/private_names.ts";

/** Sync may commit the export, so what git ignores or encrypts must not reach the remote by it. */
async function keptFromRemote({ git }: Brain, paths: string[]): Promise<string[]> {
  const [ignored, filters] = await Promise.all([ignoredAmong(git, paths), filtersOn(git, paths)]);
  return [...ignored, ...filters.keys().filter((path) => filters.get(path) !== LFS)];
}

function namesOf(brain: Brain, index: NoteIndex, paths: Set<string>): PrivateNames {
  const names = new PrivateNames();
  for (const name of namesOfNotes(brain, index, paths)) names.add(name);
  return names;
}

/** The notes whose own title, alias or file name holds a private one's name, as an ingested copy of a fact does. */
function namedAfterPrivate(brain: Brain, index: NoteIndex, rows: NoteRow[], privatePaths: Set<string>): string[] {
  if (privatePaths.size === 0) return [];
  const names = namesOf(brain, index, privatePaths);
  return rows.map(({ path }) => path)
    .filter((path) => index.namesOf(path).some((name) => names.mentionsIn(name).length > 0));
}

/** A fact's title says what it is about, and a memory's is made from its first words. */
function revealingMemories(brain: Brain, index: NoteIndex, rows: NoteRow[], withheld: Set<string>): string[] {
  const names = namesOf(brain, index, withheld);
  const isWithheld = (path: string | undefined): boolean => path !== undefined && withheld.has(path);

  function reveals(text: string, path: string): boolean {
    if (names.mentionsIn(text).length > 0) return true;
    const links = /[[<]/.test(text) ? parseNote(path, text).links : [];
    return links.some((link) => isWithheld(index.resolve(link, path)));
  }
  const facts = index.facts({}).filter(({ row: { path }, fact: { subject, object } }) =>
    [subject, object].some((end) => isWithheld(index.entity(end, path)) || reveals(end, path))
  );
  const memories = rows.filter(isMemory).filter(({ path, title }) => {
    // The label of a reference link says nothing of where it leads, and a title may end in the middle of a link.
    const mayHoldLink = /[[<]/.test(title) && index.outgoing(path).some((link) => withheld.has(link.path));
    return mayHoldLink || reveals(title, path);
  });
  return [...facts.map(({ row }) => row), ...memories].map(({ path }) => path);
}

export async function withheldPaths(brain: Brain, index: NoteIndex): Promise<Set<string>> {
  const rows = index.notes({ includeArchived: true });
  const privatePaths = privateNotes(brain, index);
  const withheld = new Set([
    ...privatePaths,
    ...await keptFromRemote(brain, rows.map(({ path }) => path)),
    // A note that could not be read may say that it is private.
    ...index.problems().map(({ path }) => path),
  ]);
  if (withheld.size === 0) return withheld;
  return new Set([
    ...withheld,
    ...namedAfterPrivate(brain, index, rows, privatePaths),
    ...revealingMemories(brain, index, rows, withheld),
  ]);
}
