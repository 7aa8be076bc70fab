import type { ThreadService } from "../../base/thread.ts";
import type { Day, Fact, Link, Trust, Validity } from "../../formats/notes/types.ts";
import type { Hiding } from "../hiding/hiding.ts";

/** Which files of a folder are notes. Any other file outside dot-folders can still be a link's target. */
export interface IndexScope {
  /** Folders relative to the root; `"."` is all of it. */
  noteDirs: string[];
  /** Paths left out of search, graph and lint: the catalog and the log. */
  generated: string[];
  /** Set for the index that agents read. A hidden file has no rows there, but for its stats in `hidden_files`. */
  hiding?: Hiding;
}

export interface IndexOptions {
  root: string;
  /** The only place that the index writes to. */
  stateDir: string;
  scope: IndexScope;
  /** True in a server: follow file events instead of looking at every file on every refresh. */
  watch: boolean;
  /** Who starts a second thread for a first index. Without it, one thread does all. */
  threads?: ThreadService;
  onProgress?: (done: number, total: number) => void;
}

/** What the index knows of a note without opening its file. */
export interface NoteRow {
  path: string;
  id?: string;
  managed: boolean;
  type?: string;
  title: string;
  scope?: string;
  origin: string;
  trust: Trust;
  editedBy?: string;
  approvedBy?: string;
  /** True when the note lists anything in `influenced_by`. */
  influenced: boolean;
  private: boolean;
  pinned: boolean;
  /** Under `memory/_archive/`. */
  archived: boolean;
  /** The day that it is about: the one in its name, else its `date`, else `created`. */
  day?: Day;
  created?: Day;
  updated?: Day;
  confirmed?: Day;
  validFrom?: Day;
  /** Exclusive: the earliest of the note's own end and the start of a note that supersedes it. */
  validUntil?: Day;
  supersededBy?: string;
  modifiedMs: number;
}

/** The fields that every reply gives for a note. */
export interface NoteSummary {
  id: string | null;
  path: string;
  type: string | null;
  title: string;
  scope: string | null;
  /** When it was last written or confirmed. */
  date: Day;
  validity: Validity;
  trust: Trust;
  origin: string;
  edited_by: string | null;
}

export interface NoteFilter {
  /** `project:x` also brings global and unscoped notes. */
  scope?: string;
  /** Other names of the same project. */
  otherScopes?: string[];
  types?: string[];
  /** All must be present; a parent tag matches its nested tags. */
  tags?: string[];
  folder?: string;
  /** Only notes that are current on this day. */
  currentOn?: Day;
  /** Archived notes are left out unless this is set or `folder` lies in the archive. */
  includeArchived?: boolean;
  /** Only notes last changed on or after this day, by `updated`, else `created`, else the file's time. */
  since?: Day;
  openTasks?: boolean;
  /** Leaves out low-trust notes. */
  trusted?: boolean;
  /** All must hold. */
  where?: PropertyCondition[];
}

export const COMPARISONS = ["gt", "gte", "lt", "lte", "not", "contains"] as const;

/** With no comparison, the property must hold the value, whatever its case. `null` stands for having none. */
export type PropertyCondition = [key: string, value: string | null, comparison?: typeof COMPARISONS[number]];

export interface SortOrder {
  key: string;
  descending: boolean;
}

export interface Page {
  limit: number;
  offset: number;
}

export interface Backlink extends Pick<Link, "line" | "property"> {
  path: string;
}

/** A file that is listed but could not be indexed in full. */
export interface FileProblem {
  path: string;
  kind: "not_utf8" | "too_large" | "unreadable" | "invalid_frontmatter" | "symbolic_link";
  message: string;
}

export interface IndexCounts {
  notes: number;
  attachments: number;
  links: number;
  brokenLinks: number;
  byType: Record<string, number>;
  conflictCopies: string[];
}

export interface FactRow {
  row: NoteRow;
  fact: Fact;
}
