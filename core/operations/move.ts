import * as z from "zod";
import { encode, parentOf, statOf } from "../base/files.ts";
import { ignoredAmong } from "../base/git/ignored.ts";
import { Problem } from "../base/problem.ts";
import { plural } from "../base/style.ts";
import { repointedCanvases } from "../change/edit/canvas.ts";
import { newPath } from "../change/edit/editing.ts";
import { type Change, edit, relocation, type Warning } from "../change/plan.ts";
import { noteIn } from "../change/write/revision.ts";
import { notePath } from "../formats/notes/fields.ts";
import {
  conflictOf,
  isMarkdown,
  type Link,
  linkKey,
  LinkResolver,
  linkTargetFor,
  type Note,
  parseNote,
  retargetLinks,
} from "../formats/notes/mod.ts";
import { liesIn, RAW } from "../formats/paths/layout.ts";
import type { Brain } from "../store/brain/brain.ts";
import { requireOnePath } from "../store/brain/find_note.ts";
import { locate } from "../store/brain/paths.ts";
import type { NoteIndex } from "../store/index/mod.ts";
import { writeOperation } from "./runner/define.ts";

const MOST_NAMED = 20;

const extensionOf = (path: string): string => path.match(/\.[^./]+$/)?.[0].toLowerCase() ?? "";

function inOtherRepository(root: string, path: string): boolean {
  const folder = parentOf(path);
  return folder !== "" && (statOf(`${root}/${folder}/.git`) !== undefined || inOtherRepository(root, folder));
}

function destination(brain: Brain, from: string, requested: string): string {
  const folder = requested.replace(/(?<=.)\/$/, "");
  const intoFolder = folder !== requested || locate(brain.root, folder).kind === "folder";
  const named = intoFolder ? `${folder}/${from.split("/").pop()}` : requested;
  const whole = extensionOf(named) === "" && !named.startsWith(".") ? named + extensionOf(from) : named;
  const { path, exists } = newPath(brain, whole);
  if (exists) throw new Problem("already_exists", `${path} already exists.`, "Choose another name.");
  if (extensionOf(path) === extensionOf(from) && !from.startsWith(".")) return path;
  throw new Problem("invalid_path", "A move cannot change a file's kind.", `End the new name in ${extensionOf(from)}.`);
}

/**
 * A note's text with every link leading where it did before the move: links to the moved file, links that its new name
 * would capture, and the moved note's own relative links.
 */
function relinked(note: Note, index: NoteIndex, from: string, to: string): string {
  const moved = (path: string): string => path === from ? to : path;
  const keys = new Set([
    linkKey(from),
    linkKey(to),
    ...note.path === from ? note.links.map(({ target }) => linkKey(target)) : [],
  ]);
  const future = new LinkResolver([to, ...[...keys].flatMap((key) => index.filesByKey(key)).map(moved)]);
  const newTarget = (link: Link): string | undefined => {
    const target = keys.has(linkKey(link.target)) ? index.resolve(link, note.path) : undefined;
    if (target === undefined) return undefined;
    const holds = future.resolve(link, moved(note.path)) === moved(target);
    // A relative link that only Obsidian's search by name would still find is mended for other readers too.
    const wentStale = link.syntax === "markdown" && (target === from || note.path === from);
    return holds && !wentStale ? undefined : linkTargetFor(link, moved(note.path), moved(target), future);
  };
  const wanted = new Map(note.links.map((link) => [link, newTarget(link) ?? link.target]));
  const text = retargetLinks(note, (link) => wanted.get(link));
  // Brackets, backticks or outer spaces in a name can make a link read as something else.
  const written = text === note.text ? undefined : parseNote(note.path, text).links.map(({ target }) => target);
  if (!written || written.join("\n") === [...wanted.values()].join("\n")) return text;
  throw new Problem(
    "invalid_path",
    `A link in ${note.path} could not lead to ${to}.`,
    "Choose a name without brackets, backticks, or spaces at its ends.",
  );
}

export default writeOperation({
  name: "move",
  summary: "Rename or move a note, and rewrite every link to it.",
  effect: "write",
  destructive: true,
  input: z.object({ from: notePath, to: notePath }),
  positional: ["from", "to"],
  examples: [
    "cabecao move wiki/concepts/tea.md wiki/concepts/green-tea.md",
    "cabecao move inbox/idea.md wiki/concepts/",
  ],
  async plan(input, { brain }) {
    const from = await requireOnePath(brain, input.from);
    const to = destination(brain, from, input.to);
    const index = await brain.index();
    const bytes = Deno.readFileSync(`${brain.root}/${from}`);
    const note = liesIn(from, RAW) ? undefined : noteIn(from, bytes);
    const wanted: Change[] = [];
    const stale: string[] = [];
    const warnings = new Set<Warning>();
    for (const path of new Set([from, to].flatMap((one) => index.linkingByKey(linkKey(one))))) {
      if (path === from || conflictOf(path) || !isMarkdown(path)) continue;
      const file = { path, bytes: Deno.readFileSync(`${brain.root}/${path}`) };
      const readable = noteIn(path, file.bytes);
      const linking = readable ?? parseNote(path, new TextDecoder().decode(file.bytes));
      const text = relinked(linking, index, from, to);
      if (text === linking.text) continue;
      stale.push(path);
      if (liesIn(path, RAW)) warnings.add("raw_links_kept");
      else if (!readable) warnings.add("unreadable_links_kept");
      else if (inOtherRepository(brain.root, path)) warnings.add("outside_links_kept");
      else wanted.push({ ...edit(file, text), verbatim: true });
    }
    // A change to a file that this repository does not hold could be neither recorded nor undone.
    const ignored = await ignoredAmong(brain.git, wanted.map(({ path }) => path));
    if (ignored.size > 0) warnings.add("outside_links_kept");
    const rewrites = [...wanted.filter(({ path }) => !ignored.has(path)), ...await repointedCanvases(brain, from, to)];
    const left = [...new Set(stale).difference(new Set(rewrites.map(({ path }) => path)))].sort();
    return {
      changes: [...relocation({ path: from, bytes }, to, note && encode(relinked(note, index, from, to))), ...rewrites],
      lines: [`move ${from} to ${to}`, ...rewrites.map(({ path }) => `relink ${path}`)],
      warnings: [...warnings],
      result: {
        from,
        to,
        notes_relinked: rewrites.length,
        not_relinked: left.slice(0, MOST_NAMED),
        not_relinked_total: left.length,
      },
    };
  },
  render: ({ from, to, notes_relinked, not_relinked, not_relinked_total }, style) =>
    [
      `Moved ${from} to ${style.bold(to)}, and mended links in ${plural(notes_relinked, "note")}.`,
      ...not_relinked_total === 0 ? [] : [
        `Links are left for you to mend in ${plural(not_relinked_total, "note")}:`,
        ...not_relinked.map((path) => `  ${path}`),
      ],
    ].join("\n"),
});
