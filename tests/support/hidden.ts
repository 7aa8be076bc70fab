// A brain whose hidden notes have a marker word in every part, and the same brain without those notes.
import assert from "node:assert/strict";
import { hide } from "../../core/features/hide/mod.ts";
import { syncBrain } from "../../core/features/sync/mod.ts";
import { inProcessBrain, USER } from "./in_process.ts";

export const MARKER = "zanzibarite";

type Files = Record<string, string | Uint8Array>;
export type TestBrain = ReturnType<typeof inProcessBrain>;

const TEA = "Steep green tea at 75 degrees for two minutes.";

export const VISIBLE: Files = {
  "wiki/tea.md":
    `---\ntags: [drinks]\nstatus: draft\ncreated: 2024-01-01\n---\n# Tea\n\n${TEA} See [[kettle]].\n\n- [ ] Buy tea\n`,
  "wiki/kettle.md": "---\ncreated: 2024-01-02\n---\n# Kettle\n\nThe kettle boils water for tea. See [[nowhere]].\n",
  "wiki/journal-club.md": "---\ncreated: 2024-01-03\n---\n# Journal club\n\nWe read about tea, and about health.\n",
  "memory/gotchas/steeping.md": `---\ntype: gotcha\ncreated: 2024-01-04\n---\n${TEA}\n`,
  "memory/facts/origin.md":
    '---\ntype: fact\nsubject: "[[tea]]"\npredicate: comes_from\nobject: Assam\ncreated: 2024-01-05\n---\nTea comes from Assam.\n',
};

/** It links to, mentions, repeats, contradicts and supersedes the visible notes, and has something for lint to find. */
function marked(properties: string): string {
  return `---
title: Tea ${MARKER}
aliases: [${MARKER} alias, Kettles]
status: ${MARKER}
${MARKER}: draft
uses: "[[kettle]]"
${properties}
---
# Tea ${MARKER}

${TEA} ${MARKER} [[tea]] [the kettle](/wiki/kettle.md) [[${MARKER} missing]] Kettle #${MARKER} #drinks

## Tea heading ${MARKER}

- [ ] Buy tea ${MARKER} 📅 2024-01-01
`;
}

const FACT = `subject: "[[tea]]"\npredicate: comes_from\nobject: ${MARKER}\nsupersedes: "[[origin]]"`;

export const HIDDEN: Files = {
  [`wiki/${MARKER} journal/tea ${MARKER}.md`]: marked(`type: ${MARKER}\nscope: project:${MARKER}`),
  [`wiki/${MARKER} journal/tea ${MARKER}.png`]: new Uint8Array([0x89, 0x50, 0]),
  [`wiki/${MARKER} journal/tea.conflict-laptop-20240101-000000.md`]: marked(""),
  [`wiki/${MARKER} journal/board.canvas`]: '{"nodes": [{"type": "file", "file": "wiki/kettle.md"}]}',
  [`wiki/${MARKER} journal/2024-01-01.md`]: marked(""),
  [`wiki/tea-${MARKER}.md`]: marked(""),
  [`wiki/tagged-tea-${MARKER}.md`]: marked(`tags: [${MARKER}tag]`),
  [`wiki/tagged-tea-${MARKER}.conflict-laptop-20240101-000000.md`]: marked(""),
  [`wiki/broken-${MARKER}.md`]: marked(`tags: [${MARKER}tag`),
  [`elsewhere/tea-${MARKER}.md`]: marked("private: true"),
  [`memory/rules/tea-${MARKER}.md`]: marked("type: rule\nprivate: true"),
  [`memory/preferences/tea-${MARKER}.md`]: marked("type: preference\npinned: true\nprivate: true"),
  [`memory/gotchas/tea-${MARKER}.md`]: `---\ntype: gotcha\nprivate: true\nwhen: ${MARKER} tea\n---\n${TEA}\n`,
  [`memory/handoffs/${MARKER}.md`]: marked("type: handoff\nprivate: true"),
  [`memory/facts/${MARKER}.md`]: marked(`type: fact\nprivate: true\n${FACT}`),
  [`memory/_archive/wiki/${MARKER} journal/old.md`]: marked(""),
};

const LIST = {
  paths: [`wiki/${MARKER} journal`, `raw/articles/clip-${MARKER}.md`, `wiki/tea-${MARKER}.md`],
  tags: [`${MARKER}tag`],
  private: true,
};

const DAILY_SETTINGS = JSON.stringify({ folder: `wiki/${MARKER} journal`, template: `wiki/tea-${MARKER}` });

export function assertNoMarker(reply: unknown, what: string): void {
  const text = typeof reply === "string" ? reply : JSON.stringify(reply);
  const at = text.toLowerCase().indexOf(MARKER);
  assert.equal(at, -1, `${what} shows a hidden word: ${text.slice(Math.max(0, at - 200), at + 100)}`);
}

/** Gives the hidden notes a past from before they were hidden: agents' writes, other names, deaths and catalogs. */
async function liveALittle({ machine, brain, call }: TestBrain): Promise<void> {
  const succeed = async (name: string, input: object, caller?: object): Promise<void> => {
    assert.equal((await call(name, input, caller)).status, "ok", name);
  };
  const earlier = `wiki/earlier-${MARKER}.md`;
  await succeed("write_page", { path: earlier, content: `An earlier life of ${MARKER}, with tea.` });
  await succeed("write_page", { path: `wiki/gone-${MARKER}.md`, content: `Gone ${MARKER} #${MARKER}tag` });
  await call("read", { path: earlier });
  // What the agent writes from now on is influenced by this.
  await succeed("ingest", { title: `Clip ${MARKER}`, content: `A clip about tea, ${MARKER}.` });
  await call("read", { path: `wiki/TEA-${MARKER}.md`, section: "none" });
  await syncBrain(brain);
  await succeed("move", { from: earlier, to: `wiki/${MARKER} journal/later.md` }, USER);

  // One commit by hand changes both kinds of note.
  Deno.removeSync(`${machine.root}/wiki/gone-${MARKER}.md`);
  machine.write({ "wiki/kettle.md": `${machine.read("wiki/kettle.md")}Descale it.\n` });
  await syncBrain(brain);
  machine.write({ "wiki/journal-club.md": `${machine.read("wiki/journal-club.md")}On Fridays.\n` });
  machine.write({ [`wiki/tea-${MARKER}.md`]: `${machine.read(`wiki/tea-${MARKER}.md`)}More.\n` });
  machine.git("commit", "-qam", `Write about ${MARKER}`);
}

/** The catalog and the log on its disk still name the hidden notes, as they do until the next sync. */
export async function brainWithHiddenNotes(): Promise<TestBrain> {
  const test = inProcessBrain({ ...VISIBLE, ...HIDDEN, ".obsidian/daily-notes.json": DAILY_SETTINGS });
  await liveALittle(test);
  // The index has held the words of the hidden notes.
  await test.call("search", { query: "tea" });
  await hide(test.brain.seenBy("user"), LIST);
  test.machine.write({ [`wiki/${MARKER} journal/uncommitted.md`]: marked("") });
  return test;
}

/** The visible files of that brain, and nothing else. */
export function twinOf({ machine }: TestBrain): TestBrain {
  return inProcessBrain(Object.fromEntries(Object.keys(VISIBLE).map((path) => [path, machine.read(path)])));
}
