import { isFileSystemError, statOf } from "../../base/files.ts";
import { Problem } from "../../base/problem.ts";
import { STATE_DIR } from "../../formats/paths/layout.ts";

function brainIsGone(root: string): Problem {
  return new Problem(
    "not_a_brain",
    `${root} is gone: it was moved, renamed or unmounted.`,
    "Put it back, or start cabecao on its new place.",
  );
}

/** Not its parents: a server outlives a rename of its brain, and must not make the old folder again. */
function makeFolder(folder: string): void {
  try {
    Deno.mkdirSync(folder, { mode: 0o700 });
  } catch (error) {
    if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
  }
}

/** This machine's own folder in a brain. It is made if it is missing, with a file that keeps it out of git. */
export function stateDirOf(root: string): string {
  const folder = `${root}/${STATE_DIR}`;
  if (statOf(folder)?.isSymlink) {
    throw new Problem("unsafe_path", `${STATE_DIR} is a symbolic link.`, "Delete the link; no note is lost.");
  }
  if (!statOf(`${folder}/.gitignore`)?.size) {
    try {
      makeFolder(folder);
      Deno.writeTextFileSync(`${folder}/.gitignore`, "*\n");
    } catch (error) {
      if (error instanceof Deno.errors.NotFound) throw brainIsGone(root);
      // A read-only brain can still be read. A write fails later, and names the cause.
      if (!isFileSystemError(error)) throw error;
    }
  }
  return folder;
}
