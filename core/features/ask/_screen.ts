// Decides which notes may leave, and finds where the others are named.
import { carriesProvenance } from "../../change/policy/places.ts";
import { baseName, conflictOf, isMarkdown, type Link, linkKey, type Note, parseNote } from "../../formats/notes/mod.ts";
import type { Scanner } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { loadNote } from "../../store/brain/find_note.ts";
import { locate } from "../../store/brain/paths.ts";
import type { NoteIndex } from "../../store/index/mod.ts";
import { holding, terms } from "../../store/search/mod.ts";
import { withoutInvisible } from "./_plain_text.ts";
import { type Span, type Token, tokensOf, unescapedTokensOf } from "./_tokens.ts";
import { excludedPathTest, exclusionTest, type Policy } from "./policy.ts";

export type Withheld = "private" | "unreadable" | "secret" | "control" | "policy";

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
/** A longer name is known by its start. */
const LONGEST_NAME = 32;

/** Names as paths of words. The empty word marks the end of one. */
type NameTree = Map<string, NameTree>;

function isUnreadable({ problems, body, text }: Note): boolean {
  return problems.some(({ kind }) => kind === "syntax") ||
    (body.length + 1 >= text.length && STRAY_FRONTMATTER.test(body));
}

/** The names that a note keeps to itself. `"private": true` in a code sample holds a note back, but not its name. */
function privateNames(note: Note): string[] {
  const { path, title, aliases, body, text } = note;
  const marked = (): boolean => body.split(FENCE).some((part, at) => at % 2 === 0 && PRIVATE_LINE.test(part));
  if (!note.private && !isUnreadable(note) && !marked()) return [];
  const unparsed = Object.keys(note.frontmatter).length === 0 ? text.slice(0, HEAD_LENGTH) : "";
  const written = [...unparsed.matchAll(NAME_PROPERTY)].flatMap(([, value]) => [value, ...value.split(/[,\n]/)]);
  return [baseName(path), title, ...aliases, ...written];
}

export class Screen {
  readonly #verdicts = new Map<string, Note | Withheld>();
  readonly #names: NameTree = new Map();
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
    // The index knows neither the looser marks of privacy nor the names in frontmatter that does not parse.
    const doubtful = holding(index, "private", hidden.length + excluded.length + open.length);
    for (const path of [...unreadable, ...doubtful.filter((row) => !row.private).map(({ path }) => path)]) {
      this.#load(path);
    }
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
      return note ? this.#faultOf(note) ?? note : "unreadable";
    });
  }

  /** Reads a note, and from then on hides its private names. */
  #load(path: string): Note | undefined {
    try {
      const { note } = loadNote(this.brain, locate(this.brain.root, path).path);
      for (const name of privateNames(note)) this.#hideName(name);
      return note;
    } catch {
      return undefined;
    }
  }

  #faultOf(note: Note): Withheld | undefined {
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
    // A note that is yet to be written, or is gone, has a telling name too.
    if (this.#inExcludedPath(link.target)) return true;
    const resolved = this.index.resolve(link, fromPath);
    return (resolved ? [resolved] : this.index.filesByKey(linkKey(link.target))).some((path) => {
      if (!isMarkdown(path)) return this.#excludes({ path, trust: "high" });
      const verdict = this.judge(path);
      return typeof verdict === "string" && verdict !== "control";
    });
  }

  #mentions(text: string): Span[] {
    return [tokensOf(text), unescapedTokensOf(text)].flatMap((tokens) => this.#namesAmong(tokens));
  }

  #namesAmong(tokens: Token[]): Span[] {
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
    const links = text.matchAll(LINK).filter(([written, destination = ""]) =>
      this.#mentions(destination).length > 0 ||
      parseNote("", `${written}\n\n[]${destination}`.replaceAll("`", "")).links.some((link) =>
        this.#leadsToWithheld(link, fromPath) || this.#mentions(link.target).length > 0
      )
    ).map(({ 0: written, index }) => ({ start: index, end: index + written.length })).toArray();
    return [...links, ...this.#mentions(text)];
  }
}
