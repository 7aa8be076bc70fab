// Decides which notes may be sent to the provider, and finds where the others are named.
import { toProblem } from "../../base/problem.ts";
import { carriesProvenance } from "../../change/policy/places.ts";
import { baseName, conflictOf, isMarkdown, type Link, linkKey, type Note, parseNote } from "../../formats/notes/mod.ts";
import type { Scanner } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { loadNote } from "../../store/brain/find_note.ts";
import { locate } from "../../store/brain/paths.ts";
import type { NoteIndex } from "../../store/index/mod.ts";
import { findPhrase, terms } from "../../store/search/mod.ts";
import { withoutInvisible } from "./_plain_text.ts";
import { type Span, type Token, tokensOf, unescapedTokensOf } from "./_tokens.ts";
import { excludedPathTest, exclusionTest, type Policy } from "../../formats/config/llm_policy.ts";

export type WithheldReason = "private" | "unreadable" | "secret" | "control" | "policy";

/** Frontmatter that is misplaced or is TOML, Dataview's `private:: true`, and Logseq's `tags:: private`. */
const PRIVATE_LINE =
  /(?:^[ \t]{0,9}["']?private["']?[ \t]{0,9}[:=]|\bprivate::)[ \t]{0,9}["']?(?:true|yes|on|1)\b|^[ \t-]{0,9}tags::(?:.{0,500}[ ,[])?private(?![\w-])/im;
const STRAY_FRONTMATTER = /^\s*---[ \t]*[\r\n]+[ \t]*["']?[\w-]+["']?[ \t]*:/;
const FENCE = /^[ \t]{0,9}(?:```|~~~)/m;
const NAME_PROPERTY = /^(?:title|aliases)[ \t]*[:=]:?(.*(?:\r?\n[ \t]*- .*)*)/gim;
/** The group is a Markdown link's destination. Its label may hold brackets, an image or a line break. */
const LINK =
  /!?\[\[(?:(?!\[\[|\]\])[^\n]){1,1000}\]\]|!?\[(?:[^[\]]|\[[^[\]]{0,200}\]){0,500}\](\((?:[^()\n]|\([^()\n]{0,200}\)){1,1000}\))/g;
/** Where frontmatter that could not be read is looked for. */
const HEAD_LENGTH = 4_000;
/** A longer name is matched by its first words. */
const MAX_NAME_WORDS = 32;

const END_OF_NAME = "";

/** Each path from the root to an `END_OF_NAME` spells the words of one name. */
type NameTrie = Map<string, NameTrie>;

function isUnreadable({ problems, body, text }: Note): boolean {
  if (problems.some(({ kind }) => kind === "syntax")) return true;
  // The one character of difference is a BOM.
  const hasNoFrontmatter = body.length + 1 >= text.length;
  return hasNoFrontmatter && STRAY_FRONTMATTER.test(body);
}

/** `"private": true` in a code sample holds a note back, but does not make its name private. */
function hasPrivateLineOutsideCode(body: string): boolean {
  // Between the fences, prose and code take turns.
  return body.split(FENCE).some((part, at) => at % 2 === 0 && PRIVATE_LINE.test(part));
}

/** The names of a note that must not be sent, even where another note mentions them. */
function privateNames(note: Note): string[] {
  const { path, title, aliases, body, text } = note;
  if (!note.private && !isUnreadable(note) && !hasPrivateLineOutsideCode(body)) return [];
  const unparsed = Object.keys(note.frontmatter).length === 0 ? text.slice(0, HEAD_LENGTH) : "";
  const values = [...unparsed.matchAll(NAME_PROPERTY)].map(([, value]) => value);
  const unparsedNames = values.flatMap((value) => [value, ...value.split(/[,\n]/)]);
  return [baseName(path), title, ...aliases, ...unparsedNames];
}

/** Names such as "A" or "2026-03-14" tell nothing by themselves. Links to their notes are hidden all the same. */
function isDistinctive(name: string): boolean {
  return terms(name).some((term) => /\p{L}{2}|[^\0-\x7f]|\p{L}\d|\d\p{L}/u.test(term));
}

/** Invisible characters can split a secret, so the text is scanned without them too. */
export function findSecrets(scanner: Scanner, text: string): ReturnType<Scanner["scan"]> {
  for (const form of new Set([text, withoutInvisible(text)])) {
    const found = scanner.scan(form, { honourAllow: false });
    if (found.length > 0) return found;
  }
  return [];
}

export class PrivacyFilter {
  readonly #verdicts = new Map<string, Note | WithheldReason>();
  readonly #names: NameTrie = new Map();
  readonly #excludes: ReturnType<typeof exclusionTest>;
  readonly #inExcludedPath: ReturnType<typeof excludedPathTest>;

  constructor(
    private readonly brain: Brain,
    private readonly index: NoteIndex,
    private readonly scanner: Scanner,
    policy: Policy,
  ) {
    this.#excludes = exclusionTest(policy);
    this.#inExcludedPath = excludedPathTest(policy);
    this.#collectHiddenNames();
  }

  #collectHiddenNames(): void {
    const { index } = this;
    const unreadable = new Set(index.problems().map(({ path }) => path));
    const rows = index.notes({ includeArchived: true });
    const { hidden = [], excluded = [], open = [] } = Object.groupBy(rows, (row) => {
      if (row.private || unreadable.has(row.path)) return "hidden";
      return this.#excludes(row) ? "excluded" : "open";
    });
    const namesOf = ({ path }: { path: string }): string[] => index.namesOf(path);
    for (const name of hidden.flatMap(namesOf)) this.#addHiddenName(name);

    // A source in raw/ and its summary often share a title, which then gives nothing of the source away.
    const excludedNames = new Set(excluded.flatMap(namesOf));
    const namesakes = new Set(index.namedAny([...excludedNames]));
    const sharedNames = new Set(open.filter(({ path }) => namesakes.has(path)).flatMap(namesOf));
    for (const name of excludedNames.difference(sharedNames)) this.#addHiddenName(name);

    // The index knows neither `PRIVATE_LINE` nor the names in frontmatter that does not parse, so those notes are read.
    for (const path of unreadable) this.#load(path);
    for (const row of findPhrase(index, "private", rows.length)) {
      if (!row.private) this.#load(row.path);
    }
  }

  #addHiddenName(name: string): void {
    if (!isDistinctive(name)) return;
    const words = tokensOf(name).slice(0, MAX_NAME_WORDS).map(({ key }) => key);
    let node = this.#names;
    for (const word of [...words, END_OF_NAME]) node = node.getOrInsertComputed(word, () => new Map());
  }

  #holdsSecret(text: string): boolean {
    return findSecrets(this.scanner, text).length > 0;
  }

  /** The note as the disk has it now, or why it is withheld. The index is not trusted here: it may be a moment behind. */
  check(path: string): Note | WithheldReason {
    return this.#verdicts.getOrInsertComputed(path, () => {
      const note = this.#load(path);
      if (!note) return "unreadable";
      return this.#reasonToWithhold(note) ?? note;
    });
  }

  /** Reads a note, and from then on hides its private names. */
  #load(path: string): Note | undefined {
    try {
      const { note } = loadNote(this.brain, locate(this.brain.root, path).path);
      for (const name of privateNames(note)) this.#addHiddenName(name);
      return note;
    } catch (error) {
      // A note that is gone, too large, not UTF-8 or not ours to read is withheld, and the reply counts it.
      if (toProblem(error).code === "internal") throw error;
      return undefined;
    }
  }

  #reasonToWithhold(note: Note): WithheldReason | undefined {
    if (note.private || PRIVATE_LINE.test(note.body)) return "private";
    if (isUnreadable(note)) return "unreadable";
    if (!carriesProvenance(note.path, this.brain.config)) return "control";
    if (this.#excludes(note)) return "policy";
    // A conflict copy may date from before its note was marked.
    const original = this.index.note(conflictOf(note.path) ?? "");
    if (original?.private) return "private";
    if (original && this.#excludes(original)) return "policy";
    return this.#holdsSecret(`${note.path}\n${note.title}\n${note.text}`) ? "secret" : undefined;
  }

  #leadsToWithheld(link: Link, fromPath: string): boolean {
    // A note that is yet to be written, or is gone, can have a revealing name too.
    if (this.#inExcludedPath(link.target)) return true;
    const resolved = this.index.resolve(link, fromPath);
    const candidates = resolved ? [resolved] : this.index.filesByKey(linkKey(link.target));
    return candidates.some((path) => {
      if (!isMarkdown(path)) return this.#excludes({ path, trust: "high" });
      const verdict = this.check(path);
      return typeof verdict === "string" && verdict !== "control";
    });
  }

  #mentions(text: string): Span[] {
    return [tokensOf(text), unescapedTokensOf(text)].flatMap((tokens) => this.#findNames(tokens));
  }

  /** At each token, the longest hidden name that starts there. */
  #findNames(tokens: Token[]): Span[] {
    return tokens.flatMap(({ start }, first) => {
      let end: number | undefined;
      let node = this.#names;
      for (let at = first; at < tokens.length; at++) {
        const next = node.get(tokens[at].key);
        if (!next) break;
        if (next.has(END_OF_NAME)) end = tokens[at].end;
        node = next;
      }
      return end === undefined ? [] : [{ start, end }];
    });
  }

  #mustHideLink(source: string, destination: string, fromPath: string): boolean {
    if (this.#mentions(destination).length > 0) return true;
    // The destination is parsed by itself too, and without backticks, so that no label or code span can hide it.
    const { links } = parseNote("", `${source}\n\n[]${destination}`.replaceAll("`", ""));
    return links.some((link) => this.#leadsToWithheld(link, fromPath) || this.#mentions(link.target).length > 0);
  }

  /** Where a text names a withheld note: by a link, label and all, or in plain words. Spans may overlap. */
  spansToHide(text: string, fromPath: string): Span[] {
    const links: Span[] = [];
    for (const match of text.matchAll(LINK)) {
      const [source, destination = ""] = match;
      if (this.#mustHideLink(source, destination, fromPath)) {
        links.push({ start: match.index, end: match.index + source.length });
      }
    }
    return [...links, ...this.#mentions(text)];
  }
}
