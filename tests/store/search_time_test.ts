import * as fc from "fast-check";
import assert from "node:assert/strict";
import { addDays } from "../../core/base/dates.ts";
import { fold } from "../../core/store/index/mod.ts";
import { relativePeriod } from "../../core/store/search/periods.ts";
import { DAY, indexed } from "../support/index.ts";

function daysOf(text, today = DAY) {
  const period = relativePeriod(fold(text), today);
  return period && `${period.from} ${period.to}`;
}

Deno.test("a time is read from today, a Monday, in each language", () => {
  const cases = {
    "2026-06-14 2026-06-14": ["Yesterday", "ontem", "ayer", "昨天", "last Sunday", "on June 14th"],
    "2026-06-08 2026-06-14": ["what did I do last week?", "na semana passada", "la semana pasada", "上周", "先週"],
    "2026-06-13 2026-06-14": ["last weekend"],
    "2026-03-01 2026-03-31": ["in March", "em março", "en marzo", "three months ago"],
    "2026-04-01 2026-04-30": ["two months ago", "há dois meses", "hace 2 meses", "两个月前"],
    "2025-11-01 2025-11-30": ["in November"],
    "2025-06-01 2025-06-30": ["last June"],
    "2025-01-01 2025-12-31": ["last year", "ano passado"],
    "2026-06-12 2026-06-15": ["the last 3 days"],
  };
  for (const [days, texts] of Object.entries(cases)) {
    for (const text of texts) assert.equal(daysOf(text), days, text);
  }
});

Deno.test("words that only look like a time name none", () => {
  for (const text of ["date.today()", "is_yesterday", "the last week of May", "may I march", "in March 2020"]) {
    assert.equal(daysOf(text), undefined, text);
  }
});

Deno.test("on any day, the last week, month or year ends the day before this one starts", () => {
  const days = fc.integer({ min: 0, max: 15_000 }).map((offset) => addDays("1999-01-01", offset));
  const holds = (today, unit) => {
    const [last, current] = [`last ${unit}`, `this ${unit}`].map((text) => relativePeriod(text, today));
    assert.equal(addDays(last.to, 1), current.from);
    assert.ok(current.from <= today && today <= current.to);
  };
  fc.assert(fc.property(days, fc.constantFrom("week", "month", "year"), holds), { seed: 19, numRuns: 300 });
});

const epoch = (day) => Date.parse(`${day}T12:00:00Z`);
const MEETINGS = {
  "2026-03-10 Roof.md": "Met the roofer.\n",
  "roof-april.md": "---\ndate: April 20th, 2026\n---\nMet the roofer.\n",
  "roof-june.md": `---\ncreated: ${epoch("2026-06-10")}\n---\nMet the roofer.\n`,
  "roof-sunday.md": `---\ncreated: ${epoch("2026-06-14") / 1_000}\n---\nMet the roofer.\n`,
  "roof-may.md": "---\nDate Created: Thursday, May 7th 2026, 9:05:00 am\n---\nMet the roofer.\n",
  "2026-03-11.md": "Planted the beans.\n",
};

Deno.test("the note of the time that is asked for comes first, whichever way it is dated", async () => {
  using vault = await indexed(MEETINGS);
  assert.equal(vault.paths("roofer in March")[0], "2026-03-10 Roof.md");
  assert.equal(vault.paths("roofer last month")[0], "roof-may.md");
  assert.equal(vault.paths("roofer two months ago")[0], "roof-april.md");
  assert.equal(vault.paths("roofer last Wednesday")[0], "roof-june.md");
  assert.equal(vault.paths("what happened yesterday")[0], "roof-sunday.md");
  assert.equal(vault.paths("what happened yesterday", { day: "2026-03-12" })[0], "2026-03-11.md");
  assert.deepEqual(vault.paths("what happened yesterday", { literal: true }), []);
});

Deno.test("a name with the year last gives the day, and is reported when it could be two", async () => {
  using vault = await indexed({
    "14-06-2026 Sunday.md": "Beans.",
    "Call 06.13.2026.md": "Peas.",
    "01_06_2026.md": "Kale.",
    "Build 10.1.6.2026.md": "A version.",
    "Release 1.15.2026.md": "---\ndate: 2026-05-01\n---\nAnother.",
  });
  assert.equal(vault.paths("yesterday", { day: "2026-06-15" })[0], "14-06-2026 Sunday.md");
  assert.equal(vault.index.note("Release 1.15.2026.md").day, "2026-05-01");
  assert.equal(vault.paths("yesterday", { day: "2026-06-14" })[0], "Call 06.13.2026.md");
  assert.match(
    vault.ask("yesterday").uncompared.join(),
    /^In 1 note, the date in the name could be day or month first/,
  );
});

Deno.test("a time of which there is no note is reported, and hides no answer", async () => {
  using vault = await indexed(MEETINGS);
  const { period, hits } = vault.ask("beans last year");
  assert.deepEqual(period, { text: "last year", from: "2025-01-01", to: "2025-12-31", hasNotes: false });
  assert.equal(hits[0].row.path, "2026-03-11.md");
});

Deno.test("of two notes that answer equally, the newer comes first", async () => {
  const dated = (day, text) => `---\ndate: ${day}\n---\n${text}\n`;
  const text = "The office is in the old mill by the river, past the bridge, on the second floor";
  using vault = await indexed({ "a.md": dated("2020-01-01", text), "b.md": dated("2026-01-01", `${text} up`) });
  assert.deepEqual(vault.paths("office"), ["b.md", "a.md"]);
});
