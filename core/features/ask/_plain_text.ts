// Makes a model's text safe to show.
const ESCAPE_SEQUENCE =
  /(?:\x1b[\]PX^_]|[\x90\x98\x9d-\x9f])[^\x07\x1b\x9c]*|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[ -~]/g;
/** All that a reader cannot see, but for the joiners that some scripts are spelled with. */
const INVISIBLE =
  /(?![\s\u200c\u200d])[\p{Cc}\p{Cf}\p{Cs}\p{Default_Ignorable_Code_Point}]|(?<![^\0-\xff])[\u200c\u200d]|\ufeff/gu;
const LINK_TARGET = String.raw`(?:\((?:[^()]|\([^()]*\))*\)|\[[^[\]]*\])`;
/** With what replaces each, in this order: HTML, images, wikilinks and Markdown links. */
const MARKUP: [RegExp, string][] = [
  [/<!--.*?(?:-->|$)|<(script|style)\b.*?(?:<\/\1\s*>|$)|<\/?[a-z][^<>]*>/gi, " "],
  [new RegExp(String.raw`!\[[^[\]]*\]${LINK_TARGET}|!\[\[[^[\]]*\]\]`, "g"), " "],
  [/\[\[(?:[^[\]|]*\|)?([^[\]]*)\]\]/g, "$1"],
  [/\[([^[\]]*)\]\((?:[^()]|\([^()]*\))*\)/g, "$1"],
];
/** What a terminal, a chat or an editor would turn into a link. A name such as `config.json` is none. */
const ADDRESS = new RegExp(
  [
    String.raw`(?:[a-z][a-z\d+.-]*:)?[/\\]{2}\S+`,
    String.raw`(?:mailto|javascript|vbscript|https?|(?<![a-z])(?:data|file|tel|sms)):\S+`,
    String.raw`www\.\S+`,
    String.raw`[\p{L}\p{N}._%+-]+@[\p{L}\p{N}.-]+\.\p{L}{2,}`,
    String.raw`(?:[\p{L}\p{N}-]+\.)+(?:\p{L}{2,}|\d+\.\d+\.\d+)(?::\d+)?(?:/|\?(?=\S*=))\S*`,
    String.raw`(?:[\p{L}\p{N}-]+\.)+(?:com|net|org|io|dev|app|ai|co|me|info|biz|xyz|gov|edu|br|uk|de|ru|cn)\b\S*`,
  ].join("|"),
  "giu",
);
/** What could still be read as a link or as HTML: brackets, a backslash that would escape one, and entities. */
const NEEDS_ESCAPE = /[[\]<>]|\\(?=\\*(?:[[\]<>]|$))|&(?=#?\w+;)/g;

export function withoutInvisible(text: string): string {
  return text.replace(INVISIBLE, "");
}

/** A model's words on one line, with nothing in them that could be fetched, followed, or run by a terminal. */
export function plainText(text: string, maxLength: number): string {
  const cut = text.length > maxLength ? `${text.slice(0, maxLength)}…` : text;
  let plain = withoutInvisible(cut.replace(ESCAPE_SEQUENCE, "")).replace(/\s+/g, " ");
  for (const [pattern, replacement] of MARKUP) plain = plain.replace(pattern, replacement);
  plain = plain.replace(ADDRESS, "(address removed)");
  plain = plain.replace(NEEDS_ESCAPE, "\\$&");
  return plain.replace(/\s+/g, " ").trim();
}
