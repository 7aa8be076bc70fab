// The one place that decides whether a file is hidden from agents. The index, the history and the path check of an
// agent's `Brain` all ask here.
import { decode, isFileSystemError, statOf } from "../../base/files.ts";
import { LIMITS } from "../../base/limits.ts";
import { type HiddenList, isEmptyList, NOTHING_HIDDEN } from "../../formats/config/hidden_list.ts";
import { conflictOf, foldName, isMarkdown, type Note, propertyOf, stringsOf } from "../../formats/notes/mod.ts";
import { hasUnreadableFrontmatter, isPrivate, parseLeniently } from "../../formats/notes/privacy.ts";
import { globMatcher } from "../../formats/paths/glob.ts";
import { ARCHIVE } from "../../formats/paths/layout.ts";

/** The marks by which a catalog, a log and an export are known, whatever they are called now. */
const GENERATED_MARK = /^<!-- cabecao:(?:catalog|log)\b/m;
const EXPORT_MARK = /cabecao-export-[0-9a-f]{16}/;
const EXPORT_NAME = /\.(canvas|html)$/i;
/** YAML can spell any letter of a tag as an escape. */
const YAML_ESCAPE = /\\[xu][0-9a-f]{2}/;

/** The path, and the others that its file may have had: a conflict copy's original, and an archived note's. */
function formsOf(path: string): string[] {
  const original = foldName(conflictOf(path) ?? path);
  const forms = [foldName(path), original];
  if (!original.startsWith(`${ARCHIVE}/`)) return forms;
  const beforeArchive = original.slice(ARCHIVE.length + 1);
  return [...forms, beforeArchive, `memory/${beforeArchive}`];
}

function tagsOf(note: Note): string[] {
  // Obsidian once read `tag` as well.
  const older = stringsOf(propertyOf(note.frontmatter, "tag")).flatMap((text) => text.split(/[,\s#]+/));
  return [...note.tags, ...older].map(foldName);
}

export class Hiding {
  readonly isEmpty: boolean;
  /** Differs whenever another set of files could be hidden. */
  readonly signature: string;
  readonly #paths: Set<string>;
  readonly #matchesGlob: (path: string) => boolean;
  readonly #tags: string[];
  /** A note whose text holds none of these needs no parsing. */
  readonly #telltales: string[];

  /** `listings` are the files that name the others: the settings, the catalog and the log. They go with any note. */
  constructor(private readonly root: string, readonly list: HiddenList, readonly listings: string[] = []) {
    this.isEmpty = isEmptyList(list);
    // An entry that was written by hand may lack its `.md`.
    const withExtension = list.paths.filter((path) => !statOf(`${root}/${path}`)).map((path) => `${path}.md`);
    const paths = this.isEmpty ? [] : [...list.paths, ...withExtension, ...listings];
    this.signature = JSON.stringify([paths, list.tags, list.private]);
    this.#paths = new Set(paths.map(foldName));
    const globs = list.paths.filter((path) => /[*?]/.test(path));
    this.#matchesGlob = globMatcher(globs.map((glob) => `${glob}/**`));
    this.#tags = list.tags.map(foldName);
    this.#telltales = list.private ? [...this.#tags, "private"] : this.#tags;
  }

  /** Whether the file or folder is hidden, as the disk has it now. The path must lie in the brain. */
  hides(path: string): boolean {
    if (this.isEmpty) return false;
    return this.hidesPath(path) || this.#testOnDisk(path, (at, bytes) => this.hidesContent(at, bytes));
  }

  /** The same, but only for what the list itself names, and not for the files that go with it. */
  covers(path: string): boolean {
    return this.hidesPath(path) || this.#testOnDisk(path, (at, bytes) => this.#isMarked(at, bytes));
  }

  /** Whether anything at this path is hidden, whatever it holds. */
  hidesPath(path: string): boolean {
    if (this.isEmpty) return false;
    return this.#paths.has(".") || formsOf(path).some((form) => this.#isListed(form));
  }

  /** Whether a file at this path may be hidden for what it holds. */
  dependsOnContent(path: string): boolean {
    if (this.isEmpty) return false;
    if (!isMarkdown(path)) return EXPORT_NAME.test(path);
    return this.#telltales.length > 0 || !path.includes("/");
  }

  /** Whether a file with these bytes is hidden for what it holds. */
  hidesContent(path: string, bytes: Uint8Array): boolean {
    if (!this.dependsOnContent(path)) return false;
    if (!isMarkdown(path)) return EXPORT_MARK.test(decode(bytes));
    const isGenerated = !path.includes("/") && GENERATED_MARK.test(decode(bytes));
    return isGenerated || this.#isMarked(path, bytes);
  }

  /** Whether it is a note with a hidden tag, or a private one while those are hidden. */
  #isMarked(path: string, bytes: Uint8Array): boolean {
    if (!isMarkdown(path) || this.#telltales.length === 0) return false;
    const decoded = decode(bytes);
    const isUtf8 = !/[\0\ufffd]/.test(decoded);
    const mayMatch = !isUtf8 || this.#holdsTelltale(decoded) || YAML_ESCAPE.test(decoded.toLowerCase());
    if (!mayMatch) return false;
    if (bytes.length > LIMITS.noteBytes) return true;
    const note = parseLeniently(path, bytes);
    // Where the properties cannot be read, the bare word is enough. In a legacy encoding, so is one with accents.
    if (hasUnreadableFrontmatter(note) && this.#holdsTelltale(note.text)) return true;
    if (!isUtf8 && this.#holdsTelltale(new TextDecoder("windows-1252").decode(bytes))) return true;
    return (this.list.private && isPrivate(note)) || tagsOf(note).some((tag) => this.#hidesTag(tag));
  }

  #isListed(folded: string): boolean {
    if (this.#paths.has(folded)) return true;
    for (let end = folded.indexOf("/"); end >= 0; end = folded.indexOf("/", end + 1)) {
      if (this.#paths.has(folded.slice(0, end))) return true;
    }
    return this.#matchesGlob(folded);
  }

  #hidesTag(tag: string): boolean {
    return this.#tags.some((hidden) => tag === hidden || tag.startsWith(`${hidden}/`));
  }

  #holdsTelltale(text: string): boolean {
    const folded = foldName(text);
    return this.#telltales.some((word) => folded.includes(word));
  }

  /** Tests the original of a conflict copy too, since the copy may date from before the note was tagged. */
  #testOnDisk(path: string, test: (path: string, bytes: Uint8Array) => boolean): boolean {
    if (!this.dependsOnContent(path)) return false;
    const original = conflictOf(path);
    if (original !== undefined && this.#testOnDisk(original, test)) return true;
    const file = `${this.root}/${path}`;
    try {
      return statOf(file)?.isFile === true && test(path, Deno.readFileSync(file));
    } catch (error) {
      if (!isFileSystemError(error)) throw error;
      // A file that cannot be read may have the tag.
      return true;
    }
  }
}

/** For the user, who sees everything. */
export const NO_HIDING: Hiding = new Hiding("", NOTHING_HIDDEN);
