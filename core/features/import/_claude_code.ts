// Claude Code keeps `projects/<folder>/memory/`: one Markdown file a memory, and MEMORY.md, which lists them.
import { oneLine } from "../../base/text.ts";
import {
  baseName,
  foldName,
  linkKey,
  type Note,
  parseNote,
  retargetLinks,
  stringsOf,
} from "../../formats/notes/mod.ts";
import type { Item, Reading } from "./_item.ts";

export interface MemoryFile {
  place: string;
  name: string;
  text: string;
}

/** What the user told it about themselves and about how to work. The other kinds are things that it found out. */
const PREFERENCE_KINDS = ["user", "feedback"];
const HOME = /^(?:[a-z]-)?-(?:(?:home|users)-[^-]+|root)(?=-|$)/i;
const PARENTS = /^(?:-+(?:code|src|dev|git|github|work|workspace|repos|projects|documents|desktop)(?=-.))*-*/i;
const POINTER = /^\s*[-*] \[[^\]]*\]\(([^)]+)\)/;
const PRIVATE_MARK = /^[ \t]*(?:private[ \t]*:(?![ \t]*(?:false|no|off)\b)|(?:tags:.*|-\W{1,4})\bprivate\b)/im;

/** The folder's name is the project's path with dashes for all else, so its last part can only be guessed at. */
export function scopeOfProject(folder: string, home: string): string {
  if (!/^(?:[a-z]-)?-/i.test(folder)) return "global";
  const own = home.replace(/[^a-z0-9]/gi, "-");
  const inHome = `${folder}-`.startsWith(`${own}-`) ? folder.slice(own.length) : folder.replace(HOME, "");
  const name = inHome.replace(PARENTS, "").slice(-100);
  return name ? `project:${name}` : "global";
}

/** Models often leave a colon unquoted in a description. Such YAML does not parse, so it is read by line. */
function field(note: Note, key: string): string | undefined {
  const { frontmatter, problems, text, bodyStart } = note;
  const value = problems.length > 0
    ? new RegExp(`^[ \\t]*${key}:(.*)`, "im").exec(text.slice(0, bodyStart))?.[1]
    : frontmatter[key] ?? (frontmatter.metadata as Record<string, unknown> | undefined)?.[key];
  return oneLine(stringsOf(value).join(" "), 2_000) || undefined;
}

/** The new note's frontmatter will parse, so a mark in one that does not must be carried over or it is lost. */
function isPrivate(note: Note): boolean {
  const isUnread = note.problems.length > 0;
  return note.private ||
    (isUnread ? PRIVATE_MARK.test(note.text.slice(0, note.bodyStart)) : field(note, "private") === "true");
}

/** What MEMORY.md says beyond listing the other files. */
function beyondPointers(body: string, names: Map<string, string>): string {
  const rest = body.split("\n").filter((line) => !names.has(linkKey(POINTER.exec(line)?.[1] ?? "")));
  return rest.every((line) => /^(#+ |\s*$)/.test(line)) ? "" : rest.join("\n");
}

export function readMemoryFolder(project: string, scope: string, files: MemoryFile[]): Reading {
  const reading: Reading = { items: [], skipped: [], ignored: [] };
  const keyOf = (name: string): string => JSON.stringify([project, name.normalize()]);
  const notes = files.map(({ place, name, text }) => ({ place, note: parseNote(name, text.replace(/\r\n/g, "\n")) }));
  // Memories link to each other by file name or by `name`.
  const keys = new Map(
    notes.flatMap(({ note }) =>
      [field(note, "name") ?? note.path, note.path].map((name): [string, string] => [linkKey(name), keyOf(note.path)])
    ),
  );
  for (const { place, note } of notes) {
    const isIndex = foldName(note.path) === "memory.md";
    const description = field(note, "description");
    const body = (isIndex ? beyondPointers(note.body, keys) : note.body).trim() || description;
    if (note.managed || !body) {
      const reason = note.managed ? "is a cabecao note already" : isIndex ? "only lists the other files" : "is empty";
      reading.ignored.push({ place, reason });
      continue;
    }
    reading.items.push(
      {
        place,
        format: "claude-code",
        key: keyOf(note.path),
        type: PREFERENCE_KINDS.includes(field(note, "type")?.toLowerCase() ?? "") ? "preference" : "fact",
        title: field(note, "name") ?? (oneLine(note.headings[0]?.text ?? "") || baseName(note.path)),
        properties: { scope, description, private: isPrivate(note) || undefined },
        parts: [body],
        linked: (targetOf) => ({
          // The blank line keeps a body that starts with `---` from being read as frontmatter.
          body: retargetLinks(parseNote(note.path, `\n${body}`), ({ target, syntax }) => {
            const found = targetOf(keys.get(linkKey(target)) ?? "");
            return found && (syntax === "markdown" ? `${found}.md` : found);
          }),
        }),
      } satisfies Item,
    );
  }
  return reading;
}
