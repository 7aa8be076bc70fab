// File names: how they compare, which are conflict copies, and which work on every system.
import { normalizeText } from "../../base/text.ts";

const NOT_ASCII = /[^\x00-\x7f]/;
const MAX_NAME_BYTES = 255;

/** The form in which names compare: NFC, without case. */
export function foldName(name: string): string {
  return NOT_ASCII.test(name) ? normalizeText(name.toLowerCase().replaceAll("ς", "σ")) : name.toLowerCase();
}

export function isMarkdown(path: string): boolean {
  return path.slice(-3).toLowerCase() === ".md";
}

/** The file's name, without its folder or `.md`. */
export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1, isMarkdown(path) ? -3 : undefined);
}

/** The folder with its final slash; empty at the root. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

const CONFLICT_SUFFIXES = [
  /\.conflict-[^/]+-\d{8}-\d{6}(?:-\d+)?/, // cabecao
  /\.sync-conflict-\d{8}-\d{6}(?:-[A-Z0-9]+)?/, // Syncthing
  / \([^()/]*(?:conflicted copy|c[oó]pia em conflito|copia en conflicto)(?:[^()/]*\d{4}[^()/]*)?(?:\(\d+\))?\)/, // Dropbox, Nextcloud, Obsidian Sync
  /\.conflicted\.\d{10,13}/, // a time stamp from Android sync apps
  /_conflict-\d{8}-\d{6}/, // ownCloud and early Nextcloud
];
const ANY_CONFLICT_SUFFIX = CONFLICT_SUFFIXES.map((suffix) => suffix.source).join("|");
/** At the end of a name, or just before its extension. */
const CONFLICT_SUFFIX = new RegExp(`(?:${ANY_CONFLICT_SUFFIX})(?=(?:\\.[^./]+)?$)`, "i");

/** The path of the file that a conflict copy belongs to. */
export function conflictOf(path: string): string | undefined {
  if (!/confli/i.test(path)) return undefined;
  const original = path.replace(CONFLICT_SUFFIX, "");
  return original === path ? undefined : original;
}

export const WINDOWS_DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³]) *(?:\.|$)/i;
/** Joiners and selectors that shape an emoji, or a letter of a script that is spelled with them. */
const SHAPING = [
  String.raw`(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\uFE0F?)\u200D(?=\p{Extended_Pictographic})`,
  String.raw`(?<=\p{Extended_Pictographic})[\uFE0E\uFE0F]`,
  String.raw`(?<=[0-9#])\uFE0F(?=\u20E3)`,
  String.raw`(?<=\u{1F3F4})[\u{E0061}-\u{E007A}]{4,6}\u{E007F}`,
  String.raw`(?<=[\p{sc=Arabic}\u0900-\u0DFF])[\u200C\u200D](?=[\p{sc=Arabic}\u0900-\u0DFF])`,
].join("|");

/** Both threads of every command load this file, so its costly patterns are made only when a name needs them. */
function invisibleIn(name: string): RegExpExecArray | null {
  const invisible = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/u;
  return invisible.test(name) ? invisible.exec(name.replace(new RegExp(SHAPING, "gu"), "")) : null;
}

function isTooLong(name: string): boolean {
  // A unit of a string takes at most three bytes, so most names need no encoding.
  return name.length * 3 > MAX_NAME_BYTES && new TextEncoder().encode(name).length > MAX_NAME_BYTES;
}

function componentProblem(name: string): string | undefined {
  if (name === "") return "it has an empty name";
  if (isTooLong(name)) return `a name in it is longer than ${MAX_NAME_BYTES} bytes`;
  const invisible = invisibleIn(name);
  if (invisible) {
    const code = invisible[0].codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0");
    return `it has the invisible character U+${code}`;
  }
  const forbidden = /[<>:"\\|?*]/.exec(name);
  if (forbidden) return `Windows does not allow ${forbidden[0]} in a name`;
  if (/[. ]$/.test(name)) return "Windows does not allow a name to end in a dot or a space";
  const device = WINDOWS_DEVICE.exec(name);
  return device ? `Windows reserves the name ${device[1].toUpperCase()}` : undefined;
}

/** Why a relative path cannot be used on every one of Windows, macOS and Linux, as a clause. */
export function portabilityProblem(path: string): string | undefined {
  return path.split("/").map(componentProblem).find(Boolean);
}
