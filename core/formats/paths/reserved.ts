// The paths that no commit may ever put on the disk.
import { STATE_DIR } from "./layout.ts";

/** Windows drops a stream name after a colon, and then any dots and spaces at the end. */
function nameOnWindows(part: string): string {
  const name = part.replace(/:.*/s, "");
  return name.slice(0, name.search(/(?<![. ])[. ]*$/));
}

/** Whether a path leads out of the brain, or into `.git` or the state folder in any spelling that some disk accepts. */
export function isReserved(path: string): boolean {
  if (path.split("/").includes("")) return true;
  // macOS ignores invisible format characters in a name.
  const parts = path.toLowerCase().replace(/\p{Cf}/gu, "").split(/[\\/]/);
  if (parts.includes(".") || parts.includes("..")) return true;
  // The names with a tilde are the short forms that Windows gives these folders.
  const names = parts.map(nameOnWindows);
  if (names[0] === STATE_DIR || /^cabeca~\d$/.test(names[0])) return true;
  return names.includes(".git") || names.includes("git~1");
}
