import {
  anchorMatcher,
  baseName,
  conflictOf,
  type Day,
  type Frontmatter,
  isAmbiguousDay,
  type Note,
  type Validity,
  validityOn,
} from "../../formats/notes/mod.ts";
import { ARCHIVE, isInFolder, RAW, typeOfFolder } from "../../formats/paths/layout.ts";
import type { Vault } from "./_vault.ts";

/** A note as rules see it. Its public names are those of rule files. */
export class NoteRow {
  readonly path: string;
  readonly conflict_of: string | undefined;
  readonly archived: boolean;
  readonly live: boolean;
  #hasAnchor?: (anchor: string) => boolean;

  constructor(readonly parsed: Note, private readonly vault: Vault) {
    this.path = parsed.path;
    this.conflict_of = conflictOf(this.path);
    this.archived = isInFolder(this.path, ARCHIVE);
    this.live = !this.archived && !this.conflict_of && !isInFolder(this.path, RAW);
  }

  hasAnchor(anchor: string): boolean {
    this.#hasAnchor ??= anchorMatcher(this.parsed);
    return this.#hasAnchor(anchor);
  }

  get name(): string {
    return baseName(this.path);
  }

  get fm(): Frontmatter {
    return this.parsed.frontmatter;
  }

  get type(): string | undefined {
    return this.parsed.type ?? typeOfFolder(this.path);
  }

  get problems(): string[] {
    return this.parsed.problems.map(({ message }) => message);
  }

  get headings(): string[] {
    return this.parsed.headings.map(({ text }) => text);
  }

  get empty(): boolean {
    return !/\S/.test(this.parsed.text);
  }

  get writer(): "user" | "agent" | "outside" {
    const { origin, editedBy } = this.parsed;
    if (origin.startsWith("ingest")) return "outside";
    return origin === "human" && !editedBy?.startsWith("agent") ? "user" : "agent";
  }

  /** The last day on which the note was created, updated or confirmed. */
  get touched(): Day | undefined {
    const { created, updated, confirmed } = this.parsed;
    return [created, updated, confirmed].filter(Boolean).sort().at(-1);
  }

  /** The properties whose date could be read with the day or the month first. */
  get two_way_dates(): string[] {
    return Object.keys(this.fm).filter((key) => isAmbiguousDay(this.fm[key]));
  }

  get superseded(): boolean {
    return this.vault.supersededOn.has(this);
  }

  /** The note's own last day, or the day on which it was superseded, whichever comes first. */
  get valid_until(): Day | undefined {
    const days = [this.parsed.validUntil, this.vault.supersededOn.get(this)];
    return days.filter((day) => day !== undefined).sort().at(0);
  }

  get validity(): Validity {
    return validityOn({ validFrom: this.parsed.validFrom, validUntil: this.valid_until }, this.vault.today);
  }

  get links_in(): number {
    return this.vault.linkCountTo(this);
  }

  get links_out(): number {
    return this.vault.notesLinkedFrom(this).size;
  }
}

/** Fields that are read from the parsed note, by the name that each has there. */
const PARSED_FIELDS: Record<string, keyof Note> = {
  id: "id",
  managed: "managed",
  title: "title",
  aliases: "aliases",
  tags: "tags",
  scope: "scope",
  body: "body",
  origin: "origin",
  trust: "trust",
  edited_by: "editedBy",
  approved_by: "approvedBy",
  private: "private",
  open_tasks: "openTasks",
  created: "created",
  updated: "updated",
  valid_from: "validFrom",
};

// These get their getters here, so that the table above is all that a new one needs.
for (const [field, key] of Object.entries(PARSED_FIELDS)) {
  Object.defineProperty(NoteRow.prototype, field, {
    get(this: NoteRow): unknown {
      return this.parsed[key];
    },
  });
}

/** The fields that a rule may name. */
export const NOTE_FIELDS: string[] = [
  "path",
  "name",
  "type",
  "fm.*",
  "problems",
  "headings",
  "empty",
  "writer",
  "live",
  "archived",
  "conflict_of",
  "touched",
  "two_way_dates",
  "superseded",
  "valid_until",
  "validity",
  "links_in",
  "links_out",
  ...Object.keys(PARSED_FIELDS),
];
