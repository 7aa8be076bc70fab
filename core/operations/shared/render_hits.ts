import type { Style } from "../../base/style.ts";
import { noteLine, singleLine, titledText } from "../../features/lines/mod.ts";
import type { SearchReply, ShownHit } from "../../features/search/mod.ts";
import { renderForeignProvenance } from "./render.ts";
import { renderPassage } from "./render_passage.ts";

/** What a hit says: for one that a link in another note brought, the words around that link. */
function passageOf({ link, snippet }: ShownHit): string {
  return link?.text ?? snippet;
}

function linkRemark({ link }: ShownHit): string {
  if (!link) return "";
  const remark = `${link.direction === "out" ? "linked from" : "links to"} ${link.path}`;
  return link.relation ? `${remark} as ${link.relation}` : remark;
}

function renderHit(hit: ShownHit, words: Set<string>, style: Style): string {
  const heading = [
    style.bold(hit.title),
    style.dim(hit.date),
    style.cyan(hit.path),
    hit.link && style.dim(linkRemark(hit)),
    renderForeignProvenance(hit, style),
  ].filter(Boolean).join("  ");
  const passage = passageOf(hit);
  return passage ? `${heading}\n${renderPassage(passage, words, style)}` : heading;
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
    return noteLine(hit, hit.link ? `${text} (${linkRemark(hit)})` : text);
  });
  if (notice) lines.unshift(singleLine(notice));
  if (hits.length === 0 && !next_step) lines.push("No note matches.");
  if (related.length > 0) lines.push("# Linked with these", ...related.map((note) => noteLine(note, note.title)));
  if (next_step) lines.push(next_step);
  return lines;
}
