// Decides which notes may be sent to the provider, and finds where the others are named.
import { toProblem } from "../../base/problem.ts";
import { carriesProvenance } from "../../change/policy/places.ts";
import { namesOfNotes, privateNotes } from "../../change/policy/private_notes.ts";
import { excludedPathTest, exclusionTest, type Policy } from "../../formats/config/llm_policy.ts";
import { conflictOf, foldName, isMarkdown, type Link, linkKey, type Note, parseNote } from "../../formats/notes/mod.ts";
import { allNamesOf, hasPrivateLine, hasUnreadableFrontmatter, isPrivate } from "../../formats/notes/privacy.ts";
import type { Scanner } from "../../formats/secrets/mod.ts";
import type { Brain } from "../../store/brain/brain.ts";
import { loadNote } from "../../store/brain/find_note.ts";
import { locate } from "../../store/brain/paths.ts";
import type { NoteIndex } from "../../store/index/mod.ts";
import { definitionsIn, type LinkSpan, linkSpansIn } from "./_link_spans.ts";
import { withoutInvisible } from "./_plain_text.ts";
import type { Span } from "../../store/search/word_spans.ts";
import { PrivateNames } from "../../store/search/private_names.ts";

export type WithheldReason = "private" | "unreadable" | "secret" | "control" | "policy";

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
  readonly #names = new PrivateNames();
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
    const { brain, index } = this;
    // A note that could not be read is withheld, whatever it says.
    const unreadable = index.problems().map(({ path }) => path).filter((path) => index.note(path));
    const withheld = privateNotes(brain, index).union(new Set(unreadable));
    for (const name of namesOfNotes(brain, index, withheld)) this.#names.add(name);

    // A source in raw/ and its summary often share a title, which then gives nothing of the source away.
    const others = index.notes({ includeArchived: true }).filter(({ path }) => !withheld.has(path));
    const { excluded = [], open = [] } = Object.groupBy(others, (row) => this.#excludes(row) ? "excluded" : "open");
    const excludedNames = new Set(namesOfNotes(brain, index, excluded.map(({ path }) => path)).map(foldName));
    const namesakes = new Set(index.namedAny([...excludedNames]));
    const sharedNames = new Set(
      open.filter(({ path }) => namesakes.has(path)).flatMap(({ path }) => index.namesOf(path)),
    );
    for (const name of excludedNames.difference(sharedNames)) this.#names.add(name);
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
      const hidesNames = isPrivate(note) || hasUnreadableFrontmatter(note);
      for (const name of hidesNames ? allNamesOf(note) : []) this.#names.add(name);
      return note;
    } catch (error) {
      // A note that is gone, too large, not UTF-8 or not ours to read is withheld, and the reply counts it.
      if (toProblem(error).code === "internal") throw error;
      return undefined;
    }
  }

  #reasonToWithhold(note: Note): WithheldReason | undefined {
    if (note.private || hasPrivateLine(note)) return "private";
    if (hasUnreadableFrontmatter(note)) return "unreadable";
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

  #mustHideLink({ markdown, destination }: LinkSpan, fromPath: string): boolean {
    const isNamed = (text: string): boolean => this.#names.mentionsIn(text).length > 0;
    if (isNamed(destination)) return true;
    // It is parsed by itself, and without backticks, so that no label or code span can hide it.
    const { links } = parseNote("", markdown.replaceAll("`", ""));
    return links.some((link) => this.#leadsToWithheld(link, fromPath) || isNamed(link.target));
  }

  /** Where a part of a note names a withheld one: by a link, label and all, or in plain words. Spans may overlap. */
  spansToHide(text: string, fromPath: string): Span[] {
    const note = this.#verdicts.get(fromPath);
    const definitions = definitionsIn(typeof note === "object" ? note.text : text);
    const links = linkSpansIn(text, definitions).filter((link) => this.#mustHideLink(link, fromPath));
    return [...links, ...this.#names.mentionsIn(text)];
  }
}
