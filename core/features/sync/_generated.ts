// The text of the catalog and the log. It depends on the commits alone, so every machine generates the same text.
import { parentOf } from "../../base/files.ts";
import { oneLine } from "../../base/text.ts";
import type { BrainConfig } from "../../formats/config/brain_config.ts";
import { actorOf, type Entry } from "../../store/history/history.ts";
import type { NoteRow } from "../../store/index/mod.ts";

export type GeneratedKind = "catalog" | "log";

const MARKER = "<!-- cabecao:";
/** The marker need not come first: a plugin may have put frontmatter above it. */
const MARKER_SEARCH_BYTES = 1_000;
export const HEADERS: Record<GeneratedKind, string> = {
  log: `${MARKER}log. Sync adds a line for each operation. -->\n\n# Log\n\n`,
  catalog: `${MARKER}catalog. Sync writes this file again, so edits to it do not last. -->\n\n# Catalog\n`,
};

const MAX_TITLE_LENGTH = 200;
const MAX_FOLDER_LENGTH = 300;
const MAX_ACTOR_LENGTH = 120;
const MAX_OPERATION_ID_LENGTH = 64;
const MAX_SUMMARY_LENGTH = 200;

const BREAKS_WIKILINK_TARGET = /[[\]|#^<>`%\p{Cc}\p{Zl}\p{Zp}]/u;
const BREAKS_WIKILINK_LABEL = /[\\[\]|<>`%]/;

/** Whether sync made this file, or nobody has written in it yet. With no `kind`, either kind counts. */
export function isGenerated(bytes: Uint8Array, kind?: GeneratedKind): boolean {
  if (bytes.length === 0) return true;
  const start = new TextDecoder().decode(bytes.subarray(0, MARKER_SEARCH_BYTES));
  return start.includes(MARKER + (kind ?? ""));
}

/** In an adopted vault the root holds the user's notes, so a file there is theirs unless it has the marker. */
export function isAdoptedVault({ noteDirs }: BrainConfig): boolean {
  return noteDirs.includes(".");
}

/** The result stays on its line, and starts no link, tag, comment or HTML. */
function escapeMarkdown(text: string, maxLength: number): string {
  const visible = text.normalize().replace(/\p{Bidi_Control}/gu, "");
  return oneLine(visible, maxLength).replace(/[\\[\]<>`#]|%(?=%)/g, "\\$&");
}

/** A wikilink where the path and the title allow one, otherwise a Markdown link. */
function linkTo(note: NoteRow): string {
  const path = note.path.normalize();
  if (!BREAKS_WIKILINK_TARGET.test(path) && !BREAKS_WIKILINK_LABEL.test(note.title)) {
    return `[[${path.replace(/\.md$/, "")}|${oneLine(note.title.normalize(), MAX_TITLE_LENGTH)}]]`;
  }
  const url = path.split("/").map(encodeURIComponent).join("/").replaceAll("(", "%28").replaceAll(")", "%29");
  return `[${escapeMarkdown(note.title, MAX_TITLE_LENGTH)}](${url})`;
}

function renderFolder(folder: string, notes: NoteRow[]): string {
  const heading = folder === "" ? "" : `\n## ${escapeMarkdown(folder, MAX_FOLDER_LENGTH)}\n`;
  const lines = notes.map((note) => `- ${linkTo(note)}${note.trust === "low" ? " (low trust)" : ""}\n`);
  return `${heading}\n${lines.sort().join("")}`;
}

export function renderCatalog(notes: NoteRow[]): string {
  const byFolder = Map.groupBy(notes, ({ path }) => parentOf(path).normalize());
  const folders = [...byFolder.keys()].sort();
  return folders.map((folder) => renderFolder(folder, byFolder.get(folder)!)).join("");
}

/** The commit must be an operation's. */
export function renderLogLine(commit: Omit<Entry, "seq">): string {
  const { time, machine, lines, op } = commit;
  const when = new Date(time * 1000).toISOString().slice(0, "YYYY-MM-DD HH:mm".length).replace("T", " ");
  const id = escapeMarkdown(op!, MAX_OPERATION_ID_LENGTH);
  const onMachine = machine ? ` on ${machine}` : "";
  const who = escapeMarkdown(actorOf(commit) + onMachine, MAX_ACTOR_LENGTH);
  const summary = escapeMarkdown(lines[0], MAX_SUMMARY_LENGTH);
  const more = lines.length > 1 ? ", and more" : "";
  return `- ${when} UTC (${id}) ${who}: ${summary}${more}\n`;
}

/** Undefined for a line that `renderLogLine` did not make. */
export function operationOfLogLine(line: string): string | undefined {
  return line.match(/^- [\d :-]+ UTC \(([\w-]+)\) /)?.[1];
}
