import { toLink } from "./_link_syntax.ts";
import type { Link } from "./types.ts";

/** A third `]` belongs to the name only when it closes a bracket of the name's own, as in `[[Rent [flat]]]`. */
export const WIKILINK = String
  .raw`\[\[(?!\[)((?:(?!\[\[|\]\])[^\n]){1,1000}(?:\](?<=[^[]\[[^[\]\n]{0,200}\]))?)\]\]`;
const ONE_WIKILINK = new RegExp(`^!?${WIKILINK}$`);

/** In a table the pipe is written `\|`. */
function withoutLabel(inside: string): string {
  const pipe = inside.indexOf("|");
  if (pipe === -1) return inside;
  return inside.slice(0, inside[pipe - 1] === "\\" ? pipe - 1 : pipe);
}

/** `inside` is what the brackets hold, and `at` is where they open in the note. */
export function toWikilink(inside: string, at: number, embed: boolean): Link | undefined {
  return toLink("wiki", withoutLabel(inside), at + "[[".length, embed);
}

/** The target of a string that is one wikilink and nothing else. */
export function wikilinkTarget(value: string): string | undefined {
  const inside = ONE_WIKILINK.exec(value.trim())?.[1];
  if (!inside) return undefined;
  const [target] = withoutLabel(inside).split("#");
  return target.trim() || undefined;
}
