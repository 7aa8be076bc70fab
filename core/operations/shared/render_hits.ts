import type { Style } from "../../base/style.ts";
import type { SearchReply, ShownHit } from "../../features/search/mod.ts";
import { indented, renderProvenance } from "./render.ts";
import { noteLine, singleLine, titledText } from "../../features/lines/mod.ts";

function renderHit(hit: ShownHit, style: Style): string {
  const place = [hit.title, ...hit.heading_path.filter((heading) => heading !== hit.title)].join(" › ");
  const heading = `${style.bold(place)}  ${style.cyan(hit.path)}  ${renderProvenance(hit, style)}`;
  return hit.snippet ? `${heading}\n${indented(hit.snippet)}` : heading;
}

export function renderHits({ hits, related, notice, truncated }: SearchReply, style: Style): string {
  const parts = hits.map((hit) => renderHit(hit, style));
  if (notice) parts.unshift(style.yellow(notice));
  if (hits.length === 0 && !truncated) parts.push("No note matches. Try other words, or fewer filters.");
  if (related.length > 0) parts.push(style.dim(`Related: ${related.map(({ path }) => path).join(", ")}`));
  if (truncated) parts.push(style.dim("Cut to fit. Raise --budget-tokens for the rest."));
  return parts.join("\n\n");
}

export function hitLines({ hits, related, notice, next_step }: SearchReply): string[] {
  const lines = hits.map((hit) => noteLine(hit, titledText(hit.title, hit.snippet)));
  if (notice) lines.unshift(singleLine(notice));
  if (hits.length === 0 && !next_step) lines.push("No note matches.");
  if (related.length > 0) lines.push("# Linked with these", ...related.map((note) => noteLine(note, note.title)));
  if (next_step) lines.push(next_step);
  return lines;
}
