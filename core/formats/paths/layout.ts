// Where things are in a brain, and what a note's place says about it.
import { type Note, NOTE_TYPES, type NoteType } from "../notes/types.ts";

export const CONFIG_FILE = ".cabecao.json";
export const STATE_DIR = ".cabecao";
/** Work that a crash may have cut short, inside STATE_DIR. Any entry here makes the next command recover first. */
export const JOURNAL_DIR = "journal";
export const DOT_CONTROL_FILES = [CONFIG_FILE, ".gitignore", ".gitattributes"];
export const MEMORY = "memory";
export const RULES = "memory/rules";
export const ARCHIVE = "memory/_archive";
export const RAW = "raw";

export const TYPE_FOLDERS: Record<NoteType, string> = {
  source: "wiki/sources",
  concept: "wiki/concepts",
  entity: "wiki/entities",
  decision: "wiki/decisions",
  synthesis: "wiki/syntheses",
  rule: RULES,
  preference: "memory/preferences",
  gotcha: "memory/gotchas",
  procedure: "memory/procedures",
  fact: "memory/facts",
  episode: "memory/episodes",
  handoff: "memory/handoffs",
};

/** Ignores letter case, as two of the three file systems that a brain syncs to do. */
export function isInFolder(path: string, folder: string): boolean {
  return folder === "." || path.normalize("NFC").toLowerCase().startsWith(`${folder.normalize("NFC").toLowerCase()}/`);
}

export function typeOfFolder(path: string): NoteType | undefined {
  return NOTE_TYPES.find((type) => isInFolder(path, TYPE_FOLDERS[type]));
}

/** What a note counts as: its own `type` when that is one of ours, else its folder's. */
export function kindOf(note: { path: string; type?: string }): NoteType | undefined {
  return NOTE_TYPES.find((type) => type === note.type) ?? typeOfFolder(note.path);
}

/** For a guard: a note may be taken for what its type says or for what its folder says, so either counts. */
export function couldBeKind(note: { path: string; type?: string }, kinds: NoteType[]): boolean {
  return kinds.some((kind) => note.type === kind || isInFolder(note.path, TYPE_FOLDERS[kind]));
}

/** What tells later agents how to act, and so must not be shaped by outside content unseen. */
export function steersAgents(note: { path: string; type?: string }): boolean {
  return couldBeKind(note, ["preference", "procedure"]);
}

const MEMORY_KINDS: NoteType[] = [
  "rule",
  "preference",
  "gotcha",
  "procedure",
  "fact",
  "decision",
  "episode",
  "handoff",
];

/**
 * A memory is something saved for agents to recall, as opposed to the rest of a vault. An `entity` or a `concept` is
 * one only when cabecao made it, since those words mean anything in a note of the user's.
 */
export function isMemory(note: Pick<Note, "path" | "type" | "managed" | "pinned">): boolean {
  if (isInFolder(note.path, RAW)) return false;
  if (note.pinned || isInFolder(note.path, MEMORY) || couldBeKind(note, MEMORY_KINDS)) return true;
  return note.managed && kindOf(note) !== undefined;
}
