import { LIMITS } from "../../base/limits.ts";
import { Problem } from "../../base/problem.ts";
import { decodeNote, isMarkdown } from "../../formats/notes/mod.ts";

export interface SourceFile {
  path: string;
  /** Of a Markdown file. */
  text?: string;
  /** Why a Markdown file has no text, or a folder no files, as a clause. */
  unreadable?: string;
  /** For the secret scanner, when the file can be opened but is no note. Throws when it cannot. */
  bytes?(): Uint8Array;
}

function unopened(path: string, error: unknown): SourceFile {
  return {
    path,
    unreadable: `it cannot be opened (${
      error instanceof Deno.errors.PermissionDenied ? "no permission" : "read error"
    })`,
    bytes(): never {
      throw error;
    },
  };
}

function readMarkdown(root: string, path: string, buffer: Uint8Array): SourceFile {
  let length = 0;
  try {
    using file = Deno.openSync(`${root}/${path}`);
    for (let read; length < buffer.length && (read = file.readSync(buffer.subarray(length)));) length += read;
  } catch (error) {
    return unopened(path, error);
  }
  const fits = length <= LIMITS.noteBytes;
  const text = fits ? decodeNote(buffer.subarray(0, length)) : undefined;
  if (text !== undefined) return { path, text };
  const unreadable = fits ? "it is not UTF-8" : `it is larger than ${LIMITS.noteBytes / 2 ** 20} MB`;
  return { path, unreadable, bytes: () => Deno.readFileSync(`${root}/${path}`) };
}

/** Every file outside dot-folders and `node_modules`, by path. Only Markdown is opened, and no link is followed. */
export function readFolder(root: string): SourceFile[] {
  const files: SourceFile[] = [];
  const buffer = new Uint8Array(LIMITS.noteBytes + 1);
  const pending = [""];
  for (let folder; (folder = pending.pop()) !== undefined;) {
    let entries;
    try {
      entries = [...Deno.readDirSync(`${root}/${folder}`)];
    } catch (error) {
      if (folder === "") throw notAFolder(root, error);
      files.push(unopened(folder.slice(0, -1), error));
      continue;
    }
    for (const { name, isDirectory, isFile, isSymlink } of entries) {
      const path = folder + name;
      if (name.startsWith(".") || name === "node_modules") continue;
      if (isDirectory) pending.push(`${path}/`);
      else if (isFile && isMarkdown(name)) files.push(readMarkdown(root, path, buffer));
      else if (isFile || (name.includes(".") && !isMarkdown(name))) files.push({ path });
      else files.push({ path, unreadable: isSymlink ? "it is a symbolic link" : "it is not a regular file" });
    }
  }
  return files.sort((a, b) => a.path < b.path ? -1 : 1);
}

function notAFolder(root: string, error: unknown): unknown {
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
