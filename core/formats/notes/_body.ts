// Reads a note's body: its blocks first, since a link may use a label that is defined further down.
//
// The parser is our own for its speed. On a vault of 7,721 notes, whose first index took 1.7 s of processor time, the
// quickest package that gives every link's position (@lezer/markdown) took 0.77 s, and mdast-util-from-markdown 4.2 s,
// where all of `parseNote` took 0.22 s. tests/formats/commonmark_test.ts holds it to the reference parser.
import { type Blocks, scanBlocks, textOfRun } from "./_blocks.ts";
import { Inline, scanRun } from "./_inline.ts";
import { asTentative, toLink } from "./_link_syntax.ts";
import { mask, type Span, withoutLoneCr } from "./_text.ts";
import type { Link, Note } from "./types.ts";

export interface Body {
  blocks: Blocks;
  inline: Inline;
  /** In the order of their targets. A reference link is there once, at its definition. */
  links: Link[];
}

function definitionLinks(text: string, { definitions }: Blocks, { references }: Inline): Link[] {
  const uses = Map.groupBy(references, ({ label }) => label);
  return definitions.flatMap(({ label, start, end }) => {
    const used = uses.get(label);
    // Of several definitions of a label, the first counts.
    uses.delete(label);
    const embed = used?.every((use) => use.embed) ?? false;
    const link = toLink("markdown", text.slice(start, end), start, embed);
    return (used ? link : asTentative(link)) ?? [];
  });
}

/** `text` must hold no lone carriage return. */
export function scanBody(text: string, bodyStart: number, lineOf: (offset: number) => number = () => 0): Body {
  const blocks = scanBlocks(text, bodyStart, lineOf);
  const inline = new Inline(new Set(blocks.definitions.map(({ label }) => label)));
  for (const run of blocks.runs) scanRun(textOfRun(text, run), run.start, run.html, inline);
  if (blocks.definitions.length === 0) return { blocks, inline, links: inline.links };
  const links = inline.links.concat(definitionLinks(text, blocks, inline));
  return { blocks, inline, links: links.sort((a, b) => a.start - b.start) };
}

/** Code, formulas and comments. */
export function hiddenSpans({ blocks, inline }: Body): Span[] {
  return [blocks.fences, blocks.indentedCode, blocks.longSpans, inline.codeSpans, inline.hidden].flat();
}

/** The note's prose, at the same offsets: frontmatter, code, comments, links and tags are replaced by NUL. */
export function proseOf({ text, bodyStart }: Pick<Note, "text" | "bodyStart">): string {
  const source = withoutLoneCr(text);
  const body = scanBody(source, bodyStart);
  const definitions = body.blocks.definitions.map(({ lines }) => lines);
  return mask(source, [{ start: 0, end: bodyStart }, ...hiddenSpans(body), ...body.inline.markup, ...definitions]);
}
