import assert from "node:assert/strict";
import { inProcessBrain } from "../support/in_process.ts";

const NOW = () => new Date(2026, 5, 15, 12);
const book = (yaml) => `---\n${yaml}\n---\nA book.\n`;
const BOOKS = {
  "wiki/books/a.md": book('rating: 10\nread: 2026-06-10\nauthor: "[[Le Guin]]"\ntags: [sf, loved]'),
  "wiki/books/b.md": "\ufeff" + book('Rating: "9"\nread: March 3rd, 2026\nauthor: le guin').replaceAll("\n", "\r\n"),
  "wiki/books/c.md": book("rating: 5.5\nread: 2025-12-31\nauthor: [Calvino, Eco]\ntags: [sf]"),
  "wiki/books/d.md": book("author: Eco"),
};

const names = ({ notes }) => notes.map(({ path }) => path.at(-4)).join("");

Deno.test("where compares numbers and dates as such, however they were saved", async () => {
  await using it = inProcessBrain(BOOKS, NOW);
  const cases = [
    [{ rating: { gte: 6 } }, "ab"],
    [{ rating: { gt: 9 } }, "a"],
    [{ rating: { gte: 5.5, lt: 10 } }, "bc"],
    [{ rating: { lte: "9" } }, "bc"],
    [{ rating: null }, "d"],
    [{ rating: { not: null } }, "abc"],
    [{ author: { not: "Eco" } }, "ab"],
    [{ author: { contains: "GUI" } }, "ab"],
    [{ author: { contains: "%" } }, ""],
    [{ read: { lt: "2026-04-01" } }, "bc"],
    [{ read: { gte: "last week" } }, "a"],
    [{ read: "last week" }, "a"],
    [{ read: { gte: 2026 } }, "ab"],
    [{ read: { lte: 2025 } }, "c"],
    [{ read: { gt: 2025, lte: "2026-03" } }, "b"],
    [{ read: { gt: "Mar 2026" } }, "a"],
    [{ read: "2026-03" }, "b"],
    [{ read: { lt: "3 days" } }, ""],
  ];
  for (const [where, wanted] of cases) {
    const reply = await it.call("list", { folder: "wiki/books", where, sort: "path" });
    assert.equal(names(reply), wanted, JSON.stringify(where));
  }
  assert.match(JSON.stringify(await it.call("list", { where: { rating: { over: 6 } } })), /gt, gte/);
});

Deno.test("a number equals itself in any spelling, and quoted text only in its own", async () => {
  await using it = inProcessBrain({
    "wiki/a.md": book("price: 4.50"),
    "wiki/b.md": book('price: "4.50"'),
    "wiki/c.md": book('price: "4.5"'),
    "wiki/d.md": book("price: [1, 4.5]"),
  });
  const priced = async (price) => names(await it.call("list", { folder: "wiki", where: { price }, sort: "path" }));
  assert.equal(await priced("4.50"), "abd");
  assert.equal(await priced(4.5), "acd");
  assert.equal(await priced({ not: "4.50" }), "c");
});

Deno.test("a word for time is a plain value where a note has it", async () => {
  await using it = inProcessBrain({ "wiki/a.md": book("when: today"), "wiki/b.md": book("when: 2026-06-15") }, NOW);
  assert.equal(names(await it.call("list", { where: { when: "today" } })), "a");
});

Deno.test("search compares with a word for time as list does", async () => {
  await using it = inProcessBrain(BOOKS, NOW);
  const { hits, read_as } = await it.call("search", { query: "[read:<this month] -[read:<=last year]" });
  assert.equal(names({ notes: hits }), "b");
  assert.equal(read_as.filter, "[read:<2026-06-01] AND NOT [read:<=2025-12-31]");
});

Deno.test("text comes after numbers in either order, and a comparison says that it passed it over", async () => {
  const more = { "wiki/books/e.md": book("rating: 7/10"), "wiki/books/f.md": book('rating: ""') };
  await using it = inProcessBrain({ ...BOOKS, ...more, "wiki/films/g.md": book("rating: good") }, NOW);
  const list = (input) => it.call("list", { folder: "wiki/books", ...input });
  assert.equal(names(await list({ sort: "-rating" })).slice(0, 4), "abce");
  assert.equal(names(await list({ sort: "rating" })).slice(0, 4), "cbae");
  const { notice } = await list({ where: { rating: { gte: 6 } } });
  assert.equal(notice, 'In 1 note, "rating" is neither a number nor a date, so it was not compared.');
});

Deno.test("a month has its place among days", async () => {
  const files = { "wiki/a.md": "2026-03", "wiki/b.md": "2026-04", "wiki/c.md": "2026-04-30", "wiki/d.md": "2026-06" };
  await using it = inProcessBrain(
    Object.fromEntries(Object.entries(files).map(([path, on]) => [path, book(`held: ${on}`)])),
    NOW,
  );
  const cases = [
    [{ gte: "2026-04" }, "bcd"],
    [{ gt: "2026-04" }, "d"],
    [{ lt: "2026-04" }, "a"],
    [{ lte: "Apr 2026" }, "abc"],
    [{ gte: "this month" }, "d"],
    [{ gte: 2026 }, "abcd"],
  ];
  for (const [held, wanted] of cases) {
    assert.equal(names(await it.call("list", { where: { held }, sort: "held" })), wanted, JSON.stringify(held));
  }
});

Deno.test("a date that could be two days is never passed over in silence", async () => {
  const files = { ...BOOKS, "wiki/books/e.md": book("Read: 03/04/2026\ndate: 3.4.2026\nbought: 25/04/2026") };
  await using it = inProcessBrain(files, NOW);
  const cases = [
    ["list", { where: { read: { gte: "2026-01-01" } } }, "read"],
    ["list", { where: { read: "2026-04-03" } }, "read"],
    ["list", { sort: "-read" }, "read"],
    ["search", { query: "[read:>2026-01-01]" }, "read"],
    ["search", { query: "book in April" }, "date"],
    ["list", { where: { read: "03/04/2026" } }, undefined],
    ["list", { sort: "bought" }, undefined],
    ["search", { query: "book" }, undefined],
  ];
  for (const [tool, input, key] of cases) {
    const { notice = "" } = await it.call(tool, input);
    assert.equal(/In 1 note, "(\w+)" could be day or month first/.exec(notice)?.[1], key, JSON.stringify(input));
  }
  const refusal = await it.call("list", { where: { read: { gte: "01/02/2026" } } });
  assert.match(JSON.stringify(refusal), /invalid_argument.*could be day or month first/);
});

Deno.test("sort goes either way, puts notes without the property last, and pages", async () => {
  await using it = inProcessBrain(BOOKS, NOW);
  const sorted = async (sort, more) => names(await it.call("list", { folder: "wiki/books", sort, ...more }));
  assert.equal(await sorted("-rating"), "abcd");
  assert.equal(await sorted("rating"), "cbad");
  assert.equal(await sorted("read"), "cbad");
  assert.equal(await sorted("rating", { offset: 2, limit: 2 }), "ad");
});

Deno.test("properties make a table, and count_by counts each value once for each note", async () => {
  await using it = inProcessBrain(BOOKS, NOW);
  const list = (input) => it.call("list", { folder: "wiki/books", ...input });
  const { notes } = await list({ sort: "rating", properties: ["rating", "author"] });
  assert.deepEqual(notes[0].properties, { rating: 5.5, author: ["Calvino", "Eco"] });
  assert.deepEqual(notes[3].properties, { rating: null, author: "Eco" });
  const counted = async (key) => (await list({ count_by: key })).counts.map(({ value, count }) => `${count} ${value}`);
  assert.deepEqual(await counted("author"), ["2 Eco", "2 Le Guin", "1 Calvino"]);
  assert.deepEqual(await counted("tags"), ["2 sf", "1 loved"]);
});

Deno.test("a filter that no note could pass says so, with the likely name", async () => {
  await using it = inProcessBrain(BOOKS, NOW);
  const cases = [
    [{ where: { ratng: { gt: 1 } } }, 'No note has the property "ratng". Did you mean "rating"?'],
    [{ sort: "-ratings" }, 'No note has the property "ratings". Did you mean "rating"?'],
    [{ tags: ["lovd"] }, 'No note has the tag "lovd". Did you mean "loved"?'],
    [{ folder: "wiki/book" }, 'No note lies in "wiki/book". Did you mean "wiki/books"?'],
    [{ where: { rating: { gt: 10 } } }, undefined],
  ];
  for (const [input, notice] of cases) assert.equal((await it.call("list", input)).notice, notice);
});

const TASKS = {
  "wiki/house.md": [
    "---\narea: home\n---",
    "- [ ] Paint the door 📅 2026-07-01",
    "- [/] Mend the tap [due:: 2026-06-10]",
    "  - [x] Buy a washer (due:: 2026-06-01)",
    "- [-] Sell the car",
    "```\n- [ ] An example\n```",
  ].join("\n").replaceAll("\n", "\r\n"),
  "wiki/work.md": "1. [ ] File the report\n",
};

Deno.test("tasks are rows, soonest due first, and can be filtered and sorted", async () => {
  await using it = inProcessBrain(TASKS, NOW);
  const { tasks } = await it.call("list", { tasks: "open" });
  assert.deepEqual(tasks.map(({ path, line, mark, due }) => [path, line, mark, due]), [
    ["wiki/house.md", 5, "/", "2026-06-10"],
    ["wiki/house.md", 4, " ", "2026-07-01"],
    ["wiki/work.md", 1, " ", null],
  ]);
  const verbs = async (input) => (await it.call("list", input)).tasks.map(({ text }) => text.split(" ")[0]).join(" ");
  assert.equal(await verbs({ tasks: "done" }), "Buy");
  assert.equal(await verbs({ tasks: "cancelled" }), "Sell");
  assert.equal(await verbs({ tasks: "open", where: { due: { lte: "today" } } }), "Mend");
  assert.equal(await verbs({ tasks: "all", where: { due: "this month" } }), "Buy Mend");
  assert.equal(await verbs({ tasks: "open", where: { area: "home" }, sort: "-due" }), "Paint Mend");
  assert.equal(await verbs({ tasks: "all", where: { text: { contains: "REPORT" } } }), "File");
});

Deno.test("a tag on one task keeps that task, and a note's own tag keeps all of its tasks", async () => {
  await using it = inProcessBrain({
    "wiki/a.md": "---\ntags: [homework]\n---\n- [ ] Call #Work/clients!\n- [ ] See `#work`\n- [ ] Run #workout\n",
    "wiki/b.md": "---\ntags: [work]\n---\n- [ ] File #work\n- [ ] Print\n",
    "wiki/c.md": "All about #work.\n\n- [ ] Plan\n- [ ] Ask #work?\n",
  }, NOW);
  const { tasks } = await it.call("list", { tasks: "open", tags: ["#work"] });
  assert.deepEqual(tasks.map(({ text }) => text.split(" ")[0]), ["Call", "File", "Print", "Plan", "Ask"]);
});

Deno.test("a slip in a task's field or status says so, with the likely name", async () => {
  await using it = inProcessBrain(TASKS, NOW);
  const cases = [
    [{ where: { stauts: "done" } }, 'No note has the property "stauts". Did you mean "status"?'],
    [{ sort: "dues" }, 'No note has the property "dues". Did you mean "due"?'],
    [{ where: { status: "don" } }, `A task's status is one of open, done, cancelled, and never "don".`],
    [{ where: { status: "Done", text: "nothing" } }, undefined],
  ];
  for (const [input, notice] of cases) {
    assert.equal((await it.call("list", { tasks: "all", ...input })).notice, notice);
  }
});

Deno.test("a word that names no time is not compared with dates, and the reply says so", async () => {
  await using it = inProcessBrain({ ...BOOKS, ...TASKS }, NOW);
  const notice = '"tomorow" is neither a number nor a date.';
  const inputs = [
    { tasks: "open", where: { due: { lte: "tomorow" } } },
    { tasks: "open", where: { due: "tomorow" } },
    { where: { read: { lte: "tomorow" } } },
    { where: { rating: { gt: "tomorow" } } },
  ];
  for (const input of inputs) {
    const reply = await it.call("list", input);
    assert.deepEqual([reply.tasks ?? reply.notes, reply.notice], [[], notice]);
  }
  const vague = await it.call("list", { tasks: "open", where: { due: { lte: "in 3 days" } } });
  assert.equal(vague.notice, '"in 3 days" is neither a number nor a date.');
  assert.equal(names(await it.call("list", { where: { read: { lt: "2026-04" } }, sort: "path" })), "bc");
  assert.equal(names(await it.call("list", { where: { author: { gte: "f" } }, sort: "path" })), "ab");
});

Deno.test("facts takes the id of a note or of a fact, and offers the likely name", async () => {
  const id = `01J${"7".padStart(23, "0")}`;
  await using it = inProcessBrain({ "wiki/shop.md": `---\nid: ${id}\ntype: entity\n---\nThe shop.\n` }, NOW);
  const fact = { type: "fact", subject: "[[shop]]", predicate: "hosted_on", object: "Fly" };
  const saved = await it.call("remember", { ...fact, content: "The shop is hosted on Fly." });
  await it.call("remember", { ...fact, predicate: "sells", object: "Tea", content: "It sells tea." });
  const objectsOf = async (subject) => (await it.call("facts", { subject })).facts.map(({ object }) => object).sort();
  assert.deepEqual([await objectsOf(id), await objectsOf(saved.id)], [["Fly", "Tea"], ["Fly"]]);
  const noticeOf = async (input) => (await it.call("facts", input)).notice;
  assert.equal(await noticeOf({ subject: "shpo" }), 'No fact has the subject "shpo". Did you mean "shop"?');
  await it.call("remember", { ...fact, subject: "depot", content: "The depot is there too.", trust: "low" });
  assert.equal(await noticeOf({ subject: "depto", object: "Fly" }), 'No fact has the subject "depto".');
});
