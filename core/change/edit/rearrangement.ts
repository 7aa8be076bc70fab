// Files that are moved or added, and how links must change so that they lead where they did.
import { parentOf, statOf } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import {
  baseName,
  keysLeadingTo,
  type Link,
  linkKey,
  linkTargetFor,
  normalized,
  type Note,
  parseNote,
  relativePath,
  resolveLink,
  retargetLinks,
} from "../../formats/notes/mod.ts";
import { folderOf, portabilityProblem } from "../../formats/notes/names.ts";
import type { Brain } from "../../store/brain/brain.ts";
import type { NoteIndex } from "../../store/index/mod.ts";

export interface FileChanges {
  /** The new path of each file that moves. */
  moves?: Map<string, string>;
  /** The same for the folders that move with them. */
  folders?: Map<string, string>;
  added?: string[];
}

type Target = Pick<Link, "target" | "syntax">;

/** The note's text with new targets. Brackets, backticks or outer spaces in a name can make it read as something else. */
export function withTargets(note: Note, newTargetOf: (link: Link) => string | undefined): string {
  const targets = new Map(note.links.map((link) => [link, newTargetOf(link) ?? link.target]));
  const text = retargetLinks(note, (link) => targets.get(link));
  if (text === note.text) return text;
  // Whether a tentative link is read depends on its name.
  const shown = (links: Link[]): Link[] => links.filter(({ tentative }) => !tentative);
  const wanted = shown(note.links).map((link) => targets.get(link));
  const written = shown(parseNote(note.path, text).links).map(({ target }) => target);
  if (written.join("\n") === wanted.join("\n")) return text;
  const [, changed] = targets.entries().find(([link, target]) => link.target !== target)!;
  throw new Problem(
    "invalid_path",
    `A link in ${note.path} could not lead to ${changed}.`,
    "Choose a name without brackets, backticks, or spaces at its ends.",
  );
}

/** Asks the index only about the names that links use, so its work does not grow with the brain. */
export class Rearrangement {
  readonly moves: Map<string, string>;
  /** Links with any other key lead where they did, unless their own note moves. */
  readonly #affectedKeys: Set<string>;
  readonly #folders: Map<string, string>;
  readonly #newByKey: Map<string, string[]>;
  readonly #before = new Map<string, string[]>();
  readonly #after = new Map<string, string[]>();

  constructor(readonly brain: Brain, readonly index: NoteIndex, changes: FileChanges) {
    const { moves = new Map<string, string>(), folders = new Map<string, string>(), added = [] } = changes;
    this.moves = moves;
    this.#folders = folders;
    const newPaths = [...moves.values(), ...added];
    this.#newByKey = Map.groupBy(newPaths, linkKey);
    const fileKeys = [...moves.keys(), ...newPaths].flatMap(keysLeadingTo);
    this.#affectedKeys = new Set([...fileKeys, ...folders.keys().map(linkKey)]);
  }

  pathAfter(path: string): string {
    return this.moves.get(path) ?? this.#folders.get(path) ?? path;
  }

  /** The files that will have the name that a target ends in. */
  candidates(targetOrPath: string): string[] {
    return this.#filesAfter(linkKey(targetOrPath));
  }

  /** Where a link will lead. */
  resolve(link: Target, fromPath: string): string | undefined {
    return resolveLink(link, fromPath, (key) => this.#filesAfter(key));
  }

  /** The notes with a link that may have to change, found without opening any. */
  notesToRelink(): Set<string> {
    const links = this.index.linksByKeys([...this.#affectedKeys]);
    const stale = links.filter((link) => (this.#newTargetOf(link, link.path) ?? link.target) !== link.target);
    return new Set(stale.map(({ path }) => path).sort());
  }

  /** Mends links to moved files, links that a new name would capture, and a moved note's own relative links. */
  relinkedText(note: Note): string {
    const isMoved = this.moves.has(note.path);
    return withTargets(note, (link) => {
      const mayChange = link.target !== "" && (isMoved || this.#affectedKeys.has(linkKey(link.target)));
      return mayChange ? this.#newTargetOf(link, note.path) : undefined;
    });
  }

  #filesBefore(key: string): string[] {
    return this.#before.getOrInsertComputed(key, () => this.index.filesByKey(key));
  }

  #filesAfter(key: string): string[] {
    return this.#after.getOrInsertComputed(key, () => {
      const staying = this.#filesBefore(key).filter((path) => !this.moves.has(path));
      return [...staying, ...this.#newByKey.get(key) ?? []];
    });
  }

  #newTargetOf(link: Target, from: string): string | undefined {
    const file = resolveLink(link, from, (key) => this.#filesBefore(key));
    if (file === undefined) return link.syntax === "wiki" ? undefined : this.#newTargetOnDisk(link, from);
    const newFrom = this.pathAfter(from);
    const newFile = this.pathAfter(file);
    // A relative link that only Obsidian's search by name would still find is mended for other readers too.
    const keepsPath = relativePath(folderOf(from), file) === relativePath(folderOf(newFrom), newFile);
    const isStale = link.syntax === "wiki" ? baseName(file) !== baseName(newFile) : !keepsPath;
    if (!isStale && this.resolve(link, newFrom) === newFile) return undefined;
    return linkTargetFor(link, newFrom, newFile, this, { from, to: file });
  }

  /** For a link to what the index does not list: a folder, or a file under a dot. */
  #newTargetOnDisk({ target }: Target, from: string): string | undefined {
    const isAbsolute = target.startsWith("/");
    const place = normalized(isAbsolute ? target : folderOf(from) + target);
    if (!this.#exists(place)) return undefined;
    const newPlace = this.pathAfter(place);
    const newFolder = isAbsolute ? "" : folderOf(this.pathAfter(from));
    if (newFolder === (isAbsolute ? "" : folderOf(from)) && newPlace === place) return undefined;
    const relative = relativePath(newFolder, newPlace === "" ? "" : `${newPlace}/`);
    const spelled = target.endsWith("/") ? relative : relative.slice(0, -1);
    if (isAbsolute) return `/${spelled}`;
    const needsDot = spelled === "" || (target.startsWith("./") && !spelled.startsWith(".."));
    return needsDot ? `./${spelled}` : spelled;
  }

  #exists(path: string): boolean {
    const { root, hiding } = this.brain;
    if (path === "" || this.#folders.has(path)) return true;
    // The system answers a question about an impossible name, or one under a file, with an error.
    if (portabilityProblem(path) || hiding.hidesPath(path)) return false;
    const isInFolder = this.#exists(parentOf(path)) && statOf(`${root}/${parentOf(path)}`)?.isDirectory === true;
    return isInFolder && statOf(`${root}/${path}`) !== undefined && !hiding.hides(path);
  }
}
