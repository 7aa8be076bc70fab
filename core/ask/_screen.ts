// Decides which notes may leave, and finds where the others are named.
import type { Brain } from "../brain/brain.ts";
import type { NoteIndex } from "../index/mod.ts";
import { baseName, conflictOf, isMarkdown, type Link, linkKey, type Note, parseNote } from "../notes/mod.ts";
import { loadNote } from "../operations/_find.ts";
import { locate } from "../policy/paths.ts";
import { carriesProvenance } from "../policy/places.ts";
import { terms } from "../search/mod.ts";
import type { Scanner } from "../secrets/mod.ts";
import { withoutInvisible } from "./_plain_text.ts";
import { type Span, tokensOf } from "./_tokens.ts";
import { exclusionTest, type Policy } from "./policy.ts";

export type Withheld = "private" | "unreadable" | "secret" | "control" | "policy";

/** Frontmatter that a stray line keeps from being read as such, and Dataview's `private:: true`. */
const PRIVATE_LINE = /(?:^[ \t]{0,9}["']?private["']?[ \t]{0,9}:|\bprivate::)[ \t]{0,9}["']?(?:true|yes|on|1)\b/im;
const STRAY_FRONTMATTER = /^\s*---[ \t]*[\r\n]+[ \t]*["']?[\w-]+["']?[ \t]*:/;
const LINK =
  /!?\[\[(?:(?!\[\[|\]\])[^\n]){1,1000}\]\]|!?\[[^[\]\n]{0,500}\]\((?:[^()\n]|\([^()\n]{0,200}\)){1,1000}\)/g;
/** A longer name is known by its start. */
const LONGEST_NAME = 32;

/** Names as paths of words. The empty word marks the end of one. */
type NameTree = Map<string, NameTree>;

function namesOf({ path, title, aliases }: Note): string[] {
  return [baseName(path), title, ...aliases];
}

export class Screen {
  readonly #verdicts = new Map<string, Note | Withheld>();
  readonly #names: NameTree = new Map();
  readonly #excludes: ReturnType<typeof exclusionTest>;

  constructor(
    private readonly brain: Brain,
    private readonly index: NoteIndex,
    private readonly scanner: Scanner,
    policy: Policy,
  ) {
    this.#excludes = exclusionTest(policy);
    const unreadable = new Set(index.problems().map(({ path }) => path));
    const { hidden = [], excluded = [], open = [] } = Object.groupBy(
      index.notes({ includeArchived: true }),
      (row) => row.private || unreadable.has(row.path) ? "hidden" : this.#excludes(row) ? "excluded" : "open",
    );
    const namesAt = ({ path }: { path: string }): string[] => index.namesOf(path);
    const excludedNames = new Set(excluded.flatMap(namesAt));
    // A source in raw/ and its summary often share a title, which is then no secret of the source's.
    const namesakes = new Set(index.namedAny([...excludedNames]));
    const shared = new Set(open.filter(({ path }) => namesakes.has(path)).flatMap(namesAt));
    for (const name of [...hidden.flatMap(namesAt), ...excludedNames.difference(shared)]) this.#hideName(name);
  }

  /** Names such as "A" or "2026-03-14" tell nothing by themselves. Links to their notes are hidden all the same. */
  #hideName(name: string): void {
    if (!terms(name).some((term) => /\p{L}{2}|[^\0-\x7f]|\p{L}\d|\d\p{L}/u.test(term))) return;
    const words = tokensOf(name).slice(0, LONGEST_NAME).map(({ key }) => key);
    [...words, ""].reduce((tree, word) => tree.getOrInsertComputed(word, () => new Map()), this.#names);
  }

  #holdsSecret(text: string): boolean {
    return [...new Set([text, withoutInvisible(text)])]
      .some((form) => this.scanner.scan(form, { honourAllow: false }).length > 0);
  }

  /** The note as the disk has it now, or why it stays. The index has no say: it may be a moment behind. */
  judge(path: string): Note | Withheld {
    return this.#verdicts.getOrInsertComputed(path, () => {
      const note = this.#load(path);
      if (!note) return "unreadable";
      const fault = this.#faultOf(note);
      if (fault === "private" || fault === "unreadable") namesOf(note).forEach((name) => this.#hideName(name));
      return fault ?? note;
    });
  }

  #load(path: string): Note | undefined {
    try {
      return loadNote(this.brain, locate(this.brain.root, path).path).note;
    } catch {
      return undefined;
    }
  }

  #faultOf(note: Note): Withheld | undefined {
    if (note.private || PRIVATE_LINE.test(note.body)) return "private";
    if (note.problems.some(({ kind }) => kind === "syntax")) return "unreadable";
    if (note.body.length + 1 >= note.text.length && STRAY_FRONTMATTER.test(note.body)) return "unreadable";
    if (!carriesProvenance(note.path, this.brain.config)) return "control";
    if (this.#excludes(note)) return "policy";
    // A conflict copy may date from before its note was marked.
    const original = this.index.note(conflictOf(note.path) ?? "");
    if (original?.private) return "private";
    if (original && this.#excludes(original)) return "policy";
    return this.#holdsSecret(`${note.path}\n${note.title}\n${note.text}`) ? "secret" : undefined;
  }

  #leadsToWithheld(link: Link, fromPath: string): boolean {
    const resolved = this.index.resolve(link, fromPath);
    return (resolved ? [resolved] : this.index.filesByKey(linkKey(link.target))).some((path) => {
      if (!isMarkdown(path)) return this.#excludes({ path, trust: "high" });
      const verdict = this.judge(path);
      return typeof verdict === "string" && verdict !== "control";
    });
  }

  #mentions(text: string): Span[] {
    const tokens = tokensOf(text);
    return tokens.flatMap(({ start }, first) => {
      let end: number | undefined;
      let tree: NameTree | undefined = this.#names;
      for (let at = first; at < tokens.length && (tree = tree.get(tokens[at].key)); at++) {
        if (tree.has("")) end = tokens[at].end;
      }
      return end === undefined ? [] : [{ start, end }];
    });
  }

  /** Where a text names a note that stays: by a link, label and all, or in plain words. Spans may overlap. */
  hiddenIn(text: string, fromPath: string): Span[] {
    const links = text.matchAll(LINK).filter(([written]) =>
      parseNote("", written.replaceAll("`", "")).links.some((link) =>
        this.#leadsToWithheld(link, fromPath) || this.#mentions(link.target).length > 0
      )
    ).map(({ 0: written, index }) => ({ start: index, end: index + written.length })).toArray();
    return [...links, ...this.#mentions(text)];
  }
}
