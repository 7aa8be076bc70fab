// Claude Code keeps `projects/<folder>/memory/`: one Markdown file a memory, and MEMORY.md, which lists them.
import { oneLine, withLineEnding } from "../../base/text.ts";
import {
  baseName,
  foldName,
  linkKey,
  type Note,
  parseNote,
  retargetLinks,
  stringsOf,
} from "../../formats/notes/mod.ts";
import type { Item, SourceContents, TargetOf } from "./_item.ts";

export interface MemoryFile {
  place: string;
  name: string;
  text: string;
}

/** What the user told it about themselves and about how to work. The other kinds are things that it found out. */
const PREFERENCE_KINDS = ["user", "feedback"];
const HOME_PREFIX = /^(?:[a-z]-)?-(?:(?:home|users)-[^-]+|root)(?=-|$)/i;
const COMMON_PARENTS = /^(?:-+(?:code|src|dev|git|github|work|workspace|repos|projects|documents|desktop)(?=-.))*-*/i;
const INDEX_ENTRY = /^\s*[-*] \[[^\]]*\]\(([^)]+)\)/;
const PRIVATE_FLAG = /^[ \t]*(?:private[ \t]*:(?![ \t]*(?:false|no|off)\b)|(?:tags:.*|-\W{1,4})\bprivate\b)/im;
const MAX_PROJECT_NAME_LENGTH = 100;
const MAX_FIELD_LENGTH = 2_000;

/** The folder's name is the project's path with dashes for all else, so its last part can only be guessed at. */
export function scopeOfProject(folder: string, home: string): string {
  if (!/^(?:[a-z]-)?-/i.test(folder)) return "global";
  const encodedHome = home.replace(/[^a-z0-9]/gi, "-");
  const isInOwnHome = `${folder}-`.startsWith(`${encodedHome}-`);
  const belowHome = isInOwnHome ? folder.slice(encodedHome.length) : folder.replace(HOME_PREFIX, "");
  const name = belowHome.replace(COMMON_PARENTS, "").slice(-MAX_PROJECT_NAME_LENGTH);
  return name ? `project:${name}` : "global";
}

/** Models often leave a colon unquoted in a description. Such YAML does not parse, so it is read by line. */
function rawField({ frontmatter, problems, text, bodyStart }: Note, key: string): unknown {
  if (problems.length > 0) return new RegExp(`^[ \\t]*${key}:(.*)`, "im").exec(text.slice(0, bodyStart))?.[1];
  const { metadata } = frontmatter;
  const nested: unknown = metadata && typeof metadata === "object" ? Reflect.get(metadata, key) : undefined;
  return frontmatter[key] ?? nested;
}

function field(note: Note, key: string): string | undefined {
  const text = stringsOf(rawField(note, key)).join(" ");
  return oneLine(text, MAX_FIELD_LENGTH) || undefined;
}

/** The new note's frontmatter will parse, so a flag in one that does not must be carried over or it is lost. */
function isPrivate(note: Note): boolean {
  if (note.private) return true;
  if (note.problems.length > 0) return PRIVATE_FLAG.test(note.text.slice(0, note.bodyStart));
  return field(note, "private") === "true";
}

/** What MEMORY.md says beyond listing the other files. */
function withoutIndexEntries(body: string, keysByName: Map<string, string>): string {
  const isEntry = (line: string): boolean => keysByName.has(linkKey(INDEX_ENTRY.exec(line)?.[1] ?? ""));
  const rest = body.split("\n").filter((line) => !isEntry(line));
  const hasOnlyHeadings = rest.every((line) => /^(#+ |\s*$)/.test(line));
  return hasOnlyHeadings ? "" : rest.join("\n");
}

function keyOf(project: string, { path }: Note): string {
  return JSON.stringify([project, path.normalize()]);
}

/** Memories link to each other by file name or by `name`. This gives the item's key for either. */
function indexByName(project: string, notes: Note[]): Map<string, string> {
  const keysByName = new Map<string, string>();
  for (const note of notes) {
    const key = keyOf(project, note);
    keysByName.set(linkKey(field(note, "name") ?? note.path), key);
    keysByName.set(linkKey(note.path), key);
  }
  return keysByName;
}

/** The body, with its links to other memories pointing at the notes that those become. */
function relink(path: string, body: string, keysByName: Map<string, string>, targetOf: TargetOf): string {
  // The blank line keeps a body that starts with `---` from being read as frontmatter.
  return retargetLinks(parseNote(path, `\n${body}`), ({ target, syntax }) => {
    const newTarget = targetOf(keysByName.get(linkKey(target)) ?? "");
    return newTarget && syntax === "markdown" ? `${newTarget}.md` : newTarget;
  });
}

function typeOf(note: Note): Item["type"] {
  const kind = field(note, "type")?.toLowerCase() ?? "";
  return PREFERENCE_KINDS.includes(kind) ? "preference" : "fact";
}

function titleOf(note: Note): string {
  const firstHeading = oneLine(note.headings[0]?.text ?? "");
  return field(note, "name") ?? (firstHeading || baseName(note.path));
}

export function readMemoryFolder(project: string, scope: string, files: MemoryFile[]): SourceContents {
  const contents: SourceContents = { items: [], skipped: [], ignored: [] };
  const memories = files.map(({ place, name, text }) => ({ place, note: parseNote(name, withLineEnding(text, "\n")) }));
  const keysByName = indexByName(project, memories.map(({ note }) => note));
  for (const { place, note } of memories) {
    if (note.managed) {
      contents.ignored.push({ place, reason: "is a cabecao note already" });
      continue;
    }
    const isIndex = foldName(note.path) === "memory.md";
    const description = field(note, "description");
    const ownText = isIndex ? withoutIndexEntries(note.body, keysByName) : note.body;
    const body = ownText.trim() || description;
    if (!body) {
      contents.ignored.push({ place, reason: isIndex ? "only lists the other files" : "is empty" });
      continue;
    }
    contents.items.push({
      place,
      format: "claude-code",
      key: keyOf(project, note),
      type: typeOf(note),
      title: titleOf(note),
      properties: { scope, description, private: isPrivate(note) || undefined },
      parts: [body],
      linked: (targetOf) => ({ body: relink(note.path, body, keysByName, targetOf) }),
    });
  }
  return contents;
}
