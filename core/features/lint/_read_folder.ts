import { LIMITS } from "../../base/limits.ts";
import { Problem } from "../../base/problem.ts";
import { decodeNote, isMarkdown } from "../../formats/notes/mod.ts";

export interface SourceFile {
  path: string;
  /** Only a Markdown file has its text read. */
  text?: string;
  /** Why a Markdown file has no text, or a folder no files, such as "it is not UTF-8". */
  unreadable?: string;
  /** For the secret scanner, when the file can be opened but is no note. Throws when it cannot. */
  bytes?(): Uint8Array;
}

const BYTES_PER_MB = 1024 * 1024;

/** The error is not lost: rules report `unreadable`, and the secret scan reports the file as not checked. */
function unopenedFile(path: string, error: unknown): SourceFile {
  const cause = error instanceof Deno.errors.PermissionDenied ? "no permission" : "read error";
  return {
    path,
    unreadable: `it cannot be opened (${cause})`,
    bytes(): never {
      throw error;
    },
  };
}

/** Reads until the file ends or the buffer is full, and returns the part of the buffer that was filled. */
function readInto(buffer: Uint8Array, path: string): Uint8Array {
  using file = Deno.openSync(path);
  let length = 0;
  while (length < buffer.length) {
    const count = file.readSync(buffer.subarray(length));
    if (!count) break;
    length += count;
  }
  return buffer.subarray(0, length);
}

function readMarkdown(root: string, path: string, buffer: Uint8Array): SourceFile {
  let content: Uint8Array;
  try {
    content = readInto(buffer, `${root}/${path}`);
  } catch (error) {
    return unopenedFile(path, error);
  }
  const notANote = (unreadable: string): SourceFile => (
    { path, unreadable, bytes: () => Deno.readFileSync(`${root}/${path}`) }
  );
  if (content.length > LIMITS.noteBytes) return notANote(`it is larger than ${LIMITS.noteBytes / BYTES_PER_MB} MB`);
  const text = decodeNote(content);
  return text === undefined ? notANote("it is not UTF-8") : { path, text };
}

function readEntry(root: string, path: string, entry: Deno.DirEntry, buffer: Uint8Array): SourceFile {
  const { name, isFile, isSymlink } = entry;
  if (isFile) return isMarkdown(name) ? readMarkdown(root, path, buffer) : { path };
  // An attachment is never opened, so it does not matter that it is a link.
  const isAttachment = name.includes(".") && !isMarkdown(name);
  if (isAttachment) return { path };
  return { path, unreadable: isSymlink ? "it is a symbolic link" : "it is not a regular file" };
}

/** Every file outside dot-folders and `node_modules`, by path. Only Markdown is opened, and no link is followed. */
export function readFolder(root: string, hides: (path: string) => boolean = () => false): SourceFile[] {
  const files: SourceFile[] = [];
  // One buffer serves every note. Its extra byte shows that a note is over the limit.
  const buffer = new Uint8Array(LIMITS.noteBytes + 1);

  function visit(folder: string): void {
    let entries: Deno.DirEntry[];
    try {
      entries = [...Deno.readDirSync(`${root}/${folder}`)];
    } catch (error) {
      if (folder === "") throw rootError(root, error);
      files.push(unopenedFile(folder, error));
      return;
    }
    for (const entry of entries) {
      if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
      const path = folder === "" ? entry.name : `${folder}/${entry.name}`;
      if (hides(path)) continue;
      if (entry.isDirectory) visit(path);
      else files.push(readEntry(root, path, entry, buffer));
    }
  }

  visit("");
  return files.sort((a, b) => a.path < b.path ? -1 : 1);
}

function rootError(root: string, error: unknown): unknown {
  if (error instanceof Deno.errors.NotFound) {
    return new Problem("not_found", `There is no folder ${root}.`, "Check the path.");
  }
  if (!(error instanceof Deno.errors.NotADirectory)) return error;
  return new Problem(
    "usage",
    `${root} is a file.`,
    "Name the folder that holds the notes: links are checked against it.",
  );
}
