import type { Day } from "../../base/dates.ts";
import type { Task } from "./tasks.ts";

export const NOTE_TYPES = [
  "source",
  "concept",
  "entity",
  "decision",
  "synthesis",
  "rule",
  "preference",
  "gotcha",
  "procedure",
  "fact",
  "episode",
  "handoff",
] as const;
export type NoteType = typeof NOTE_TYPES[number];

export const RELATIONS = ["uses", "part_of", "depends_on", "decided_by", "works_on", "related_to"] as const;

/** Lowest first. */
export const TRUST_LEVELS = ["low", "medium", "high"] as const;
export type Trust = typeof TRUST_LEVELS[number];

export type Validity = "current" | "expired" | "not_yet_valid";
export type Frontmatter = Record<string, unknown>;
export type FrontmatterFormat = "yaml" | "toml" | "json";

export type { Day };

export interface Heading {
  level: number;
  text: string;
  line: number;
  /** Offsets in the note's text: the heading line, the section's content, and the end of its subsections. */
  start: number;
  contentStart: number;
  end: number;
  /** Inside a quote, a list item or the like. It ends no section outside that. */
  nested?: true;
}

export interface Link {
  /** The name or path as written, percent-decoded, without anchor or label. Empty for a link within the note. */
  target: string;
  /** What follows the first `#`: `Heading`, `H1#H2` or `^block`. */
  anchor?: string;
  /** A reference link is `markdown`, and has the place of its definition. */
  syntax: "wiki" | "markdown" | "html";
  embed: boolean;
  /** Readers may not show it as a link, as with a definition that nothing uses. It follows a move, but is never broken. */
  tentative?: true;
  /** The top-level frontmatter key that holds the link; absent in the body. */
  property?: string;
  line: number;
  /** Offsets in the note's text of the target alone, as written. */
  start: number;
  end: number;
}

export interface Fact {
  subject: string;
  predicate: string;
  object: string;
}

export interface NoteProblem {
  /** `syntax`: the frontmatter does not parse or is past a limit. `schema`: a managed note has a wrong value. */
  kind: "syntax" | "schema";
  pastLimit?: true;
  message: string;
  line: number;
}

/** One parse of one Markdown file. Offsets count UTF-16 units of `text`; lines count from 1 at the top of the file. */
export interface Note {
  path: string;
  /** The whole file, with its BOM and line endings. */
  text: string;
  /** Dates stay the strings that were typed. Empty when there is none or it does not parse. */
  frontmatter: Frontmatter;
  frontmatterFormat?: FrontmatterFormat;
  problems: NoteProblem[];
  bodyStart: number;
  body: string;
  /** True when `id` is a ULID: cabecao's schema applies only then. */
  managed: boolean;
  id?: string;
  type?: string;
  /** The `title` property, else the file's name. */
  title: string;
  scope?: string;
  aliases: string[];
  /** From frontmatter and body, without `#`. */
  tags: string[];
  headings: Heading[];
  blockIds: string[];
  /** The ids that HTML and `{#id}` give. */
  anchors: string[];
  links: Link[];
  tasks: Task[];
  /** The tags that are not on a task's line, when the note has tasks. */
  tagsOfAllTasks: string[];
  openTasks: number;
  /** With the defaults applied: `human` and `high`, or `ingest:unknown` and `low` under `raw/`. */
  origin: string;
  trust: Trust;
  editedBy?: string;
  approvedBy?: string;
  influencedBy: string[];
  private: boolean;
  /** Recall always gives it. */
  pinned: boolean;
  created?: Day;
  updated?: Day;
  confirmed?: Day;
  validFrom?: Day;
  /** Exclusive: the earlier of `valid_until` and `expires_at`. Supersession is added by the index. */
  validUntil?: Day;
  fact?: Fact;
}
