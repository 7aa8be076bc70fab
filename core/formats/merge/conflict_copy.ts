import { formatDate } from "../../base/dates.ts";
import { encode } from "../../base/files.ts";

/** `<name>.conflict-<machine>-<YYYYMMDD-HHMMSS>.<ext>` beside the file, moving on a second while that is taken. */
export function conflictCopyPath(path: string, machine: string, at: Date, taken: (path: string) => boolean): string {
  const [, folder, name, extension = ""] = path.match(/^(.*\/|)(.+?)(\.[^./]{1,20})?$/s)!;
  for (let seconds = 0;; seconds++) {
    const stamp = formatDate(new Date(at.getTime() + seconds * 1000), "YYYYMMDD-HHmmss");
    const ending = `.conflict-${machine}-${stamp}${extension}`;
    const letters = [...name];
    while (encode(letters.join("") + ending).length > 255) letters.pop();
    const copy = folder + letters.join("") + ending;
    if (!taken(copy)) return copy;
  }
}
