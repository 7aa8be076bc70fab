import { formatDate } from "../../base/dates.ts";
import { encode } from "../../base/files.ts";

const MAX_NAME_BYTES = 255;

/** `<name>.conflict-<machine>-<YYYYMMDD-HHMMSS>.<ext>` beside the file, a second later while that name is taken. */
export function conflictCopyPath(path: string, machine: string, at: Date, isTaken: (path: string) => boolean): string {
  const [, folder, name, extension = ""] = path.match(/^(.*\/|)(.+?)(\.[^./]{1,20})?$/s)!;
  for (let seconds = 0;; seconds++) {
    const timestamp = formatDate(new Date(at.getTime() + seconds * 1000), "YYYYMMDD-HHmmss");
    const suffix = `.conflict-${machine}-${timestamp}${extension}`;
    const characters = [...name];
    while (encode(characters.join("") + suffix).length > MAX_NAME_BYTES) characters.pop();
    const copy = folder + characters.join("") + suffix;
    if (!isTaken(copy)) return copy;
  }
}
