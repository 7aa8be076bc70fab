import type { Frontmatter, NoteType } from "../../formats/notes/mod.ts";

export type Format = "mcp-memory" | "claude-code";

/** The link target of another item of this import, by its key. */
export type TargetOf = (key: string) => string | undefined;

/** One thing that another program remembered, on its way to being one note. */
export interface Item {
  /** Where it was found, such as `memory.jsonl:12`. */
  place: string;
  format: Format;
  /** What it is known by from one import to the next. */
  key: string;
  type: NoteType;
  title: string;
  properties: Frontmatter;
  /** An entity's observations, or else the whole text. */
  parts: string[];
  /** It lay in `raw/`, and stays outside content. */
  outside?: boolean;
  /** Its properties and body, once its links can be given their targets. */
  linked?(targetOf: TargetOf): { properties?: Frontmatter; body: string };
}

/** What tells one text of an item from another. */
export function versionOf({ title, parts, properties }: Item): string {
  return JSON.stringify([title, parts, properties.description]);
}

/** Something that did not become a note. It never quotes what was there. */
export interface Omission {
  place: string;
  reason: string;
}

export interface SourceContents {
  items: Item[];
  /** Could not be imported. */
  skipped: Omission[];
  /** Holds no memory. */
  ignored: Omission[];
}
