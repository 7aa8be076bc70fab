import assert from "node:assert/strict";
import { renderHits } from "../../core/operations/shared/render_hits.ts";
import { renderList } from "../../core/operations/shared/render_list.ts";
import { renderPassage } from "../../core/operations/shared/render_passage.ts";

const same = (text) => text;
const STYLE = { bold: same, dim: same, cyan: same, yellow: (text) => `<${text}>` };

Deno.test("a passage marks the query's words, reads links as text, and keeps a match in view", () => {
  const passage = (text, columns) => renderPassage(text, new Set(["cafe", "图书"]), { ...STYLE, columns });
  assert.equal(passage("![[Map]] of the [[places/x|Café]], cafeTable"), "  Map of the <Café>, <cafe>Table");
  assert.equal(passage("去图书馆"), "  去<图><书>馆");
  const cut = passage(`${"word ".repeat(30)}cafe${" more".repeat(30)}`, 40);
  assert.match(cut, /^ {2}…[a-z ]+<cafe>[a-z ]+…$/);
  assert.ok(cut.length - "<>".length <= 40);
});

Deno.test("a hit keeps to two lines of the terminal, with its whole path", () => {
  const hit = {
    title: "A long title, of the kind that a clipped page has",
    date: "2026-01-31",
    path: "clippings/long.md",
    snippet: "word ".repeat(30),
    link: { path: "people/Ada.md", direction: "in", relation: "author" },
    origin: "human",
    validity: "current",
  };
  const lines = (columns) => renderHits({ hits: [hit], related: [] }, { ...STYLE, columns }).split("\n");
  assert.deepEqual(lines(50), [
    "A long title, of t…  2026-01-31  clippings/long.md",
    "  (links to Ada as author) word word word word…",
  ]);
  for (const columns of [undefined, 30]) assert.equal(lines(columns)[0], `${hit.title}  2026-01-31  clippings/long.md`);
});

Deno.test("a table's columns line up after long paths and wide characters", () => {
  const row = (path, rating) => ({ path, properties: { rating }, origin: "human", validity: "current" });
  const long = `${"deep/".repeat(12)}a.md`;
  const table = renderList({ notes: [row(long, 1), row("书.md", 2)], total: 2 }, STYLE);
  assert.deepEqual(table.split("\n"), [`${"note".padEnd(64)}  rating`, `${long}  1`, `${"书.md".padEnd(63)}  2`]);
});

Deno.test("a table narrows its widest column to fit a terminal, and cuts nothing in a pipe", () => {
  const properties = { cover: `https://example.com/${"long/".repeat(10)}a.png`, rating: 7 };
  const reply = { notes: [{ path: "books/dune.md", properties, origin: "human", validity: "current" }], total: 1 };
  assert.equal(renderList(reply, { ...STYLE, columns: 40 }).split("\n")[1], "books/dune.md  https://example.…  7");
  for (const columns of [undefined, 20, 200]) {
    assert.ok(renderList(reply, { ...STYLE, columns }).includes(properties.cover));
  }
});
