// One page that needs nothing else. Notes reach it only as JSON, which its script shows as text.
import { encode } from "../../base/files.ts";
import { oneLine } from "../../base/text.ts";
import type { Day } from "../../formats/notes/mod.ts";
import type { Graph, OnProgress } from "./graph.ts";
import { type Cell, layOut } from "./layout.ts";
import type { Markup } from "./markup.ts";
import keys from "./page/keys.js" with { type: "text" };
import model from "./page/model.js" with { type: "text" };
import style from "./page/page.css" with { type: "text" };
import template from "./page/page.html" with { type: "text" };
import panels from "./page/panels.js" with { type: "text" };
import place from "./page/place.js" with { type: "text" };
import stage from "./page/stage.js" with { type: "text" };
import wiring from "./page/wiring.js" with { type: "text" };
import { TYPE_COLOURS } from "./palette.ts";
import { HASH_PLACEHOLDER } from "./save.ts";

/** The distance between the rows of a honeycomb whose cells are 1 wide. */
const ROW_HEIGHT = Math.sqrt(3) / 2;

/** JSON that is safe inside a script element: without a `<`, no text can end the element. */
function escapedJson(value: object): string {
  return JSON.stringify(value).replace(/[<>&]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`);
}

async function hashSource(text: string): Promise<string> {
  const hash = await crypto.subtle.digest("SHA-256", encode(text));
  return `'sha256-${new Uint8Array(hash).toBase64()}'`;
}

/** Lets the page run its own script and style, and load nothing. */
async function contentSecurityPolicy(script: string): Promise<string> {
  return [
    "default-src 'none'",
    `script-src ${await hashSource(script)}`,
    `style-src ${await hashSource(style)}`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ].join("; ");
}

export interface PageFacts {
  /** The brain's, which is also its name as a vault. */
  name: string;
  day: Day;
  /** In the order of the graph's notes, when the page is to have them. */
  texts?: (Markup[] | undefined)[];
}

/** What page/model.js reads as `data`. */
function pageData({ notes, links }: Graph, cells: Cell[], { name, day, texts }: PageFacts): object {
  return {
    name,
    day,
    withText: texts !== undefined,
    colours: TYPE_COLOURS,
    notes: notes.map((note, at) => ({
      path: note.path,
      title: oneLine(note.title),
      aliases: note.aliases.length > 0 ? note.aliases.map((alias) => oneLine(alias)) : undefined,
      text: texts?.[at],
      type: note.kind,
      trust: note.trust,
      origin: note.origin,
      scope: note.scope,
      from: note.validFrom,
      until: note.validUntil,
      x: cells[at].x,
      y: Math.round(cells[at].y * ROW_HEIGHT * 100) / 100,
    })),
    links: links.map(({ from, to, label }) => label ? [from, to, label] : [from, to]),
  };
}

export async function drawPage(graph: Graph, facts: PageFacts, onProgress: OnProgress): Promise<string> {
  const onRound = (share: number): void => onProgress("Laying out", Math.round(share * 100), 100);
  const cells = layOut(graph.notes.length, graph.links, { room: 9, aspect: ROW_HEIGHT }, onRound);
  const data = pageData(graph, cells, facts);
  // The script's files are modules only so that they can be checked. Joined in this order, they need no imports.
  const script = [model, place, stage, panels, keys, wiring].join("\n").replace(/^import [^;]+;\n/gm, "");
  const policy = await contentSecurityPolicy(script);
  const parts: Record<string, string> = {
    head: [
      `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
      `<meta name="generator" content="${HASH_PLACEHOLDER}">`,
      `<style>${style}</style>`,
    ].join("\n"),
    scripts: `<script type="application/json" id="data">${escapedJson(data)}</script>\n` +
      `<script type="module">${script}</script>`,
  };
  return template.replace(/<!-- (head|scripts) -->/g, (_, part: string) => parts[part]);
}
