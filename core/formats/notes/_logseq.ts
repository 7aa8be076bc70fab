// The names by which Logseq knows a page, where they are not its file's name.
import { parseDay } from "./_days.ts";
import { type Candidates, foldPath, linkKey } from "./_link_keys.ts";
import { percentDecoded } from "./_link_syntax.ts";
import { baseName, isMarkdown } from "./names.ts";

const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const JOURNAL_FILE = /(?:^|\/)journals\/(\d{4})_(0[1-9]|1[0-2])_(\d\d)\.md$/;
const JOURNAL_NAME = /^[a-z]{3} \d\d?(?:st|nd|rd|th), \d{4}$/i;
const RESERVED = /[<>:"\\|?*#]/g;
const PAGE_PROPERTY = /(?:- )?([\w-]+):: ([^\r\n]*)(?:\r?\n|$)/gy;

function ordinal(day: number): string {
  const suffix = day >= 11 && day <= 13 ? undefined : ["th", "st", "nd", "rd"][day % 10];
  return `${day}${suffix ?? "th"}`;
}

/** `Garden/Beds` for `Garden___Beds.md`, and `Mar 5th, 2024` for `journals/2024_03_05.md`. */
export function logseqNameOf(path: string): string | undefined {
  const journal = JOURNAL_FILE.exec(path);
  if (journal) return `${MONTHS[Number(journal[2]) - 1]} ${ordinal(Number(journal[3]))}, ${journal[1]}`;
  const fileName = baseName(path);
  const name = percentDecoded(fileName.replaceAll("___", "/"));
  return name === fileName || !isMarkdown(path) ? undefined : name;
}

function fileNamesFor(name: string): string[] {
  if (JOURNAL_NAME.test(name)) return [parseDay(name)?.replaceAll("-", "_") ?? name];
  const escaped = name.replace(RESERVED, (character) => `%${character.charCodeAt(0).toString(16)}`);
  if (escaped === name && !name.includes("/")) return [];
  // Older graphs encode the slash.
  return [escaped.replaceAll("/", "___"), escaped.replaceAll("/", "%2F")];
}

export function resolveInLogseq(name: string, candidates: Candidates): string | undefined {
  const files = fileNamesFor(name).flatMap((fileName) => candidates(linkKey(fileName)));
  return files.sort().find((path) => foldPath(logseqNameOf(path) ?? "") === foldPath(name));
}

/** The names that the `title::` and `alias::` lines at the top of a page give it. */
export function logseqAliases(body: string): string[] {
  return [...body.matchAll(PAGE_PROPERTY)].flatMap(([, key, value]) => {
    if (key === "title") return [value];
    return key === "alias" ? value.match(/(?<=\[\[)[^[\]]+(?=\]\])|[^,[\]]+/g) ?? [] : [];
  }).map((name) => name.trim()).filter(Boolean);
}
