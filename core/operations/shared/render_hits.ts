import { PLAIN, type Style } from "../../base/style.ts";
import { noteLine, singleLine, titledText } from "../../features/lines/mod.ts";
import type { SearchReply, ShownHit, ShownLink } from "../../features/search/mod.ts";
import { baseName } from "../../formats/notes/mod.ts";
import { renderForeignProvenance } from "./render.ts";
import { cutToFit, renderPassage, widthOf } from "./render_passage.ts";

const GAP = "  ";
const MIN_TITLE_WIDTH = 12;

/** What a hit says: for one that a link in another note brought, the words around that link. */
function passageOf({ link, snippet }: ShownHit): string {
  return link?.text ?? snippet;
}

function linkRemark({ direction, relation }: ShownLink, name: string): string {
  const remark = `${direction === "out" ? "linked from" : "links to"} ${name}`;
  return relation ? `${remark} as ${relation}` : remark;
}

/** The title gives way where that saves a line. The path never does, since it is there to be copied. */
function renderHeading(hit: ShownHit, style: Style): string {
  const details = (style: Style): string =>
    [style.dim(hit.date), style.cyan(hit.path), renderForeignProvenance(hit, style)].filter(Boolean).join(GAP);
  const room = (style.columns ?? Infinity) - widthOf(GAP + details(PLAIN));
  return style.bold(room < MIN_TITLE_WIDTH ? hit.title : cutToFit(hit.title, room)) + GAP + details(style);
}

function renderHit(hit: ShownHit, words: Set<string>, style: Style): string {
  const heading = renderHeading(hit, style);
  const passage = passageOf(hit);
  const remark = hit.link ? `(${linkRemark(hit.link, baseName(hit.link.path))}) ` : "";
  return passage || remark ? `${heading}\n${renderPassage(passage, words, style, remark).trimEnd()}` : heading;
}

export function renderHits({ hits, related, notice, truncated, matched_words }: SearchReply, style: Style): string {
  const words = new Set(matched_words);
  const parts = hits.map((hit) => renderHit(hit, words, style));
  if (notice) parts.unshift(style.yellow(notice));
  if (hits.length === 0 && !truncated) parts.push("No note matches. Try other words, or fewer filters.");
  if (related.length > 0) parts.push(style.dim(`Related: ${related.map(({ path }) => path).join(", ")}`));
  if (truncated) parts.push(style.dim("Cut to fit. Raise --budget-tokens for the rest."));
  return parts.join("\n");
}

export function hitLines({ hits, related, notice, next_step }: SearchReply): string[] {
  const lines = hits.map((hit) => {
    // The words around a link in another note stay out, since the line would pass them off as this note's.
    const text = titledText(hit.title, hit.snippet);
    return noteLine(hit, hit.link ? `${text} (${linkRemark(hit.link, hit.link.path)})` : text);
  });
  if (notice) lines.unshift(singleLine(notice));
  if (hits.length === 0 && !next_step) lines.push("No note matches.");
  if (related.length > 0) lines.push("# Linked with these", ...related.map((note) => noteLine(note, note.title)));
  if (next_step) lines.push(next_step);
  return lines;
}
