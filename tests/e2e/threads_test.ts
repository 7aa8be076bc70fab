// Work on two threads must give what a single thread gives, whatever happens to the second.
import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { locateCode } from "../../cli/launcher/code.ts";
import { runThread } from "../../cli/launcher/sandbox.ts";
import { lintFolder } from "../../core/features/lint/mod.ts";
import { NoteIndex } from "../../core/store/index/mod.ts";
import { rank } from "../../core/store/search/mod.ts";
import { DAY, indexed, managed } from "../support/index.ts";
import { tempBrain } from "../support/machine.ts";
import { needs } from "../support/needs.ts";

const WORDS = ["kelp", "reef", "海带", "ação", "tray.ini", "tide", "c++"];
const NOTES = {
  ...Object.fromEntries(Array.from({ length: 1_600 }, (_, n) => [
    `${n % 3}/n${n}.md`,
    `---\ntags: [t${n % 9}]\n---\n${`${WORDS[n % 7]} `.repeat(1 + n % 13)}word${n} [[n${n >> 1}]] ![[map.png]]\n`,
  ])),
  "0/a-old.md": managed({ type: "fact", subject: "[[n1]]", predicate: "is", object: "red" }),
  "z-new.md": managed({ supersedes: "[[a-old]]", created: "2026-01-01" }),
  "broken.md": "---\na: [\n---\nkelp",
  "latin.md": new Uint8Array([0xe7, 0x20, 0x61]),
  "map.png": "",
};

const view = (index) => [
  index.notes({}),
  index.counts(),
  index.problems(),
  index.facts({}),
  index.backlinks("1/n1.md"),
  index.readText((reader) => reader.wordsStarting("word15", 9)),
  ...WORDS.map((query) => rank(index, { query, limit: 5, day: DAY })),
];

/** The built script, started as the launcher starts it. */
const builtThread = (root) => (name, port) => {
  const code = locateCode(new URL("../../dist/lib/main.js", import.meta.url).href);
  return runThread(code, { read: [root], write: [root], run: [], net: [] }, name, port);
};

/** Gives the totals that progress was reported against: one for each way of indexing that had work to do. */
async function refill(vault, run) {
  const stateDir = `${vault.root}/.second`;
  Deno.mkdirSync(stateDir);
  const totals = new Set();
  let ended;
  const threads = {
    run(...args) {
      ended = run(...args);
      return ended;
    },
  };
  const onProgress = (_done, total) => totals.add(total);
  const index = new NoteIndex({ ...vault.options, stateDir, threads, onProgress });
  await index.refresh();
  await Promise.allSettled([ended]);
  assert.deepEqual(view(index), view(vault.index));
  index.close();
  Deno.removeSync(stateDir, { recursive: true });
  return [...totals];
}

Deno.test(needs("bundle", "two threads make the same index as one"), async (t) => {
  using vault = await indexed(NOTES);
  const notes = 1_604;
  const files = notes + 1;
  await t.step("and leave only the attachment to the usual way", async () => {
    assert.deepEqual(await refill(vault, builtThread(vault.root)), [notes, 1]);
  });
  await t.step("also when the second never starts", async () => {
    assert.equal((await refill(vault, () => Promise.reject(new Error("No thread")))).at(-1), files);
  });
  await t.step("or finds that another process has emptied the tables", async () => {
    const startLate = (...args) => {
      using other = new DatabaseSync(`${vault.root}/.second/index.db`);
      other.exec("UPDATE meta SET generation = 'another'");
      return builtThread(vault.root)(...args);
    };
    assert.ok((await refill(vault, startLate)).includes(files));
  });
});

Deno.test("commands that all find no index give one answer, and the next sees every change", async () => {
  await using machine = await tempBrain(NOTES);

  const found = await Promise.all([1, 2, 3].map(() => machine.json(["search", "word1599"])));
  assert.deepEqual(found.map(({ data }) => data.hits.map(({ path }) => path)), Array(3).fill(["0/n1599.md"]));
  assert.equal((await machine.json(["list", "--tags", "t0"])).data.total, 178);
  machine.write({ "1/n1.md": "word1599", "new/deep/a.md": "word1599" });
  Deno.removeSync(`${machine.root}/0`, { recursive: true });
  const { hits } = (await machine.json(["search", "word1599"])).data;
  assert.deepEqual(hits.map(({ path }) => path).sort(), ["1/n1.md", "new/deep/a.md"]);
  machine.write({ "late.md": "Just in." });
  assert.equal((await machine.json(["read", "late"])).data.note.content, "Just in.");
});

Deno.test(needs("bundle", "a second thread finds the same mentions"), async () => {
  const filler = "Plain words and more. ".repeat(40_000);
  using vault = await indexed({
    "a.md": `# Green tea\n\n${filler}Green tea, 图书馆.`,
    "b.md": `${filler}\`Green tea\` [[图书馆]] 图书馆`,
    "c.md": `Sa\u0303o Roque. ${filler}`,
    "Green tea.md": "---\naliases: [São Roque]\n---\nLeaves.",
    "图书馆.md": "九点开门。",
  });
  const mentions = async (run) => {
    const threads = run && { run };
    const { report } = await lintFolder({ root: vault.root, today: DAY, threads }, { rules: ["unlinked_mention"] });
    return report.findings.map(({ path, line, message }) => [path, line, message.split('"')[1]]);
  };
  const expected = [["a.md", 3, "Green tea"], ["a.md", 3, "图书馆"], ["c.md", 1, "São Roque"]];
  let ended;
  const runBuiltThread = (...args) => {
    ended = builtThread(vault.root)(...args);
    return ended;
  };
  assert.deepEqual(await mentions(runBuiltThread), expected);
  await assert.doesNotReject(ended);
  assert.deepEqual(await mentions(() => Promise.reject(new Error("No thread"))), expected);
  assert.deepEqual(await mentions(), expected);
});

Deno.test("a worker can start only the bundle's own threads", async () => {
  const { port1 } = new MessageChannel();
  await assert.rejects(builtThread("/nowhere")("../assets/fill", port1), /no such thread/);
  port1.close();
});
