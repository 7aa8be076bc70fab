// The text of the catalog and the log. It depends on the commits alone, so every machine comes to the same.
import { parentOf } from "../../base/files.ts";
import type { BrainConfig } from "../../formats/config/brain_config.ts";

import { actorOf, type Entry } from "../../store/history/history.ts";
import type { NoteRow } from "../../store/index/mod.ts";
import { oneLine } from "../../base/text.ts";

export type Generated = "catalog" | "log";

const MARK = "<!-- cabecao:";
export const HEADERS: Record<Generated, string> = {
  log: `${MARK}log. Sync adds a line for each operation. -->\n\n# Log\n\n`,
  catalog: `${MARK}catalog. Sync writes this file again, so edits to it do not last. -->\n\n# Catalog\n`,
};

/** Whether sync made this file, or nobody has written in it yet. A plugin may have put frontmatter above the mark. */
export function isMarked(bytes: Uint8Array, kind: Generated | "" = ""): boolean {
  return bytes.length === 0 || new TextDecoder().decode(bytes.subarray(0, 1_000)).includes(MARK + kind);
}

/** In an adopted vault the root holds the user's notes, so a file there is theirs unless it has the mark. */
export function isAdopted({ noteDirs }: BrainConfig): boolean {
  return noteDirs.includes(".");
}

/** Stays on its line, and starts no link, tag, comment or HTML. */
function inert(text: string, limit: number): string {
  return oneLine(text.normalize().replace(/[\p{Bidi_Control}]/gu, ""), limit).replace(/[\\[\]<>`#]|%(?=%)/g, "\\$&");
}

function linkTo({ path, title }: NoteRow): string {
  const name = path.normalize();
  if (!/[[\]|#^<>`%\p{Cc}\p{Zl}\p{Zp}]/u.test(name) && !/[\\[\]|<>`%]/.test(title)) {
    return `[[${name.replace(/\.md$/, "")}|${oneLine(title.normalize(), 200)}]]`;
  }
  const target = name.split("/").map(encodeURIComponent).join("/").replaceAll("(", "%28").replaceAll(")", "%29");
  return `[${inert(title, 200)}](${target})`;
}

export function renderCatalog(notes: NoteRow[]): string {
  const byName = (a: string, b: string): number => a < b ? -1 : 1;
  const folders = Map.groupBy(notes, ({ path }) => parentOf(path).normalize());
  return [...folders.keys()].sort(byName).map((folder) => {
    const lines = folders.get(folder)!.map((note) =>
      `- ${linkTo(note)}${note.trust === "low" ? " (low trust)" : ""}\n`
    );
    return `${folder && `\n## ${inert(folder, 300)}\n`}\n${lines.sort(byName).join("")}`;
  }).join("");
}

export function logLine(commit: Omit<Entry, "seq">): string {
  const { time, machine, lines, op } = commit;
  const when = new Date(time * 1000).toISOString().slice(0, 16).replace("T", " ");
  const who = inert(`${actorOf(commit)}${machine ? ` on ${machine}` : ""}`, 120);
  const more = lines.length > 1 ? ", and more" : "";
  return `- ${when} UTC (${inert(op!, 64)}) ${who}: ${inert(lines[0], 200)}${more}\n`;
}
