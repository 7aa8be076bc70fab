// Finds the paths of files in a line of prose, such as a commit's message or an error's.

const MAX_PATH_LENGTH = 1_024;
/** A path follows a space, a quote, a bracket, or the slash that ends the brain's own folder. */
const PATH_START = /(?<=^|[\s"'`([/])[^\s/.]/g;
/** It ends with its extension. */
const PATH_END = /\.[\p{L}\p{N}]{1,12}/gu;

/** Whether any stretch of the text that could be a file's path passes the test. A name may hold spaces. */
export function mentionsFile(text: string, test: (path: string) => boolean): boolean {
  const starts = [...text.matchAll(PATH_START)].map(({ index }) => index);
  for (const match of text.matchAll(PATH_END)) {
    const end = match.index + match[0].length;
    const candidates = starts.filter((start) => start < match.index && end - start <= MAX_PATH_LENGTH);
    if (candidates.some((start) => test(text.slice(start, end)))) return true;
  }
  return false;
}
