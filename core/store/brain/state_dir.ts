import { isFileSystemError, statOf } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import { STATE_DIR } from "../../formats/paths/layout.ts";

/** This machine's own folder in a brain. It is made if it is missing, with a file that keeps it out of git. */
export function stateDirOf(root: string): string {
  const folder = `${root}/${STATE_DIR}`;
  if (statOf(folder)?.isSymlink) {
    throw new Problem("unsafe_path", `${STATE_DIR} is a symbolic link.`, "Delete the link; no note is lost.");
  }
  if (!statOf(`${folder}/.gitignore`)?.size) {
    try {
      Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
      Deno.writeTextFileSync(`${folder}/.gitignore`, "*\n");
    } catch (error) {
      // A read-only brain can still be read. A write fails later, and names the cause.
      if (!isFileSystemError(error)) throw error;
    }
  }
  return folder;
}
