import * as fc from "fast-check";
import assert from "node:assert/strict";
import { rank, terms } from "../../core/store/search/mod.ts";
import { DAY, indexed, managed } from "../support/index.ts";

/** Each case is a query, the text that must come first, and one that comes close and would win a tie. */
function firstHits(name: string, cases: string[][]) {
  Deno.test(name, async () => {
    for (const [query, wanted, rival] of cases) {
      using vault = await indexed({ "n1.md": rival, "n2.md": wanted });
      const { hits, corrections } = vault.ask(query);
      assert.deepEqual([hits[0]?.row.path, corrections], ["n2.md", []], query);
    }
  });
}

firstHits("case, accents and Unicode form do not matter", [
  ["PAO de acucar", "Subimos o Pão de Açúcar.", "Subimos de carro."],
  ["pêssego", "Doce de pessego.", "Doce de figo."],
  ["fiancée", "His fiance\u0301e called.", "His finance team called."],
  ["strasse", "Die Straße ist gesperrt.", "Der Weg ist frei."],
  ["ＡＢＣ", "Learn your abc.", "Learn to count."],
]);

firstHits("word endings do not matter", [
  ["migrating databases", "The database migration ran.", "The cache ran."],
  ["who bought it", "I will buy a ladder.", "I own a ladder."],
  ["reuniões", "A reunião acabou.", "O almoço acabou."],
  ["papel", "Os papéis sumiram.", "As canetas sumiram."],
  ["las canciones", "Una canción triste.", "Un libro triste."],
  ["les journaux", "Le journal du soir.", "Le train du soir."],
  ["Wohnungen", "Eine Wohnung am See.", "Ein Boot am See."],
  ["библиотеке", "Новая библиотека открыта.", "Новая школа открыта."],
]);

firstHits("words are found in text without spaces", [
  ["火车站", "我们在火车站见面。", "我们在车里等火灭。"],
  ["猫", "我家的猫很胖。", "我家的狗很胖。"],
  ["冷蔵庫", "牛乳は冷蔵庫に入れてください。", "牛乳を買ってください。"],
  ["コーヒー", "毎朝コーヒーを飲みます。", "毎朝コピーを取ります。"],
  ["도서관", "오늘 도서관에서 공부했다.", "오늘 집에서 공부했다."],
  ["책을", "이 책은 재미있다.", "이 영화는 재미있다."],
  ["ตลาด", "พรุ่งนี้ฉันจะไปตลาดตอนเช้า", "พรุ่งนี้ฉันจะไปโรงเรียน"],
  ["redis", "缓存用Redis实现。", "缓存用内存实现。"],
]);

firstHits("identifiers match exactly", [
  ["F#", "Ported to F#.", "Ported to F."],
  ["g++", "Built with g++ today.", "Built with g today."],
  ["2.7.1", "Now on 2.7.1 at last.", "Tried 1.7.2 and 2.1.7."],
  ["max_retries", "Set max_retries low, said the long old manual.", "Max retries: retries at the max."],
  ["src/app/main.ts", "See src/app/main.ts first.", "See app/src/main.rs and ts."],
  ["utf8", "Saved as UTF-8.", "Saved as UTF-16."],
  ["IT budget", "The IT budget grew.", "The ad budget grew."],
  ["the who", "Saw The Who live.", "Saw the band live."],
  ["🌵", "Water the 🌵 monthly.", "Water the 🌷 daily."],
]);

firstHits("words that stand together count for more", [
  [
    "boiler pressure",
    `${"Filler. ".repeat(60)}The boiler loses pressure.`,
    `Boiler. ${"Filler. ".repeat(60)}Pressure.`,
  ],
]);

Deno.test("names, tags, properties and dates are searched", async () => {
  using vault = await indexed({
    "Compost.md": "Turn it weekly.",
    "notes.md": "Compost, compost and more compost.",
    "a.md": "---\naliases: [Heap]\ntags: [allotment]\nauthor: Okonkwo\ncreated: 2024-03-09\n---\n",
  });
  assert.equal(vault.paths("compost")[0], "Compost.md");
  assert.ok(vault.ask("cmopost").hits[0].score > vault.ask("cmopost").hits[1].score + 0.1);
  for (const query of ["heap", "allotment", "okonkwo", "March 2024", "março", "2024-03-09"]) {
    assert.deepEqual(vault.paths(query), ["a.md"], query);
  }
});

Deno.test("a day or a month is found however it is spelled", async () => {
  using vault = await indexed(Object.fromEntries(
    ["2021-03-15", "2021-03-01", "2021-09-03", "2023-03-15"].map((day) => [`${day}.md`, "Ran 15 km in 2021."]),
  ));
  const spellings = ["March 15th, 2021", "15 mar 2021", "2021/03/15", "15.3.2021", "2021-3-15", "2021年3月15日"];
  for (const query of [...spellings, "what happened on 15 de março de 2021?"]) {
    assert.equal(vault.paths(query)[0], "2021-03-15.md", query);
  }
  for (const query of ["Sep 2021", "2021年9月"]) assert.equal(vault.paths(query)[0], "2021-09-03.md", query);
});

Deno.test("a note comes first for its name, however that is wrapped or asked for", async () => {
  using vault = await indexed({
    "Café Luz.md": "Opens at nine, and has six tables under a fig tree.",
    "Café Luz menu.md": "Café Luz has soup. Café Luz has bread.",
  });
  for (const query of ["[[Café Luz]]", "café luz.md", '"Café Luz"', "cafe luz", "What is the Café Luz?"]) {
    assert.equal(vault.paths(query)[0], "Café Luz.md", query);
  }
});

Deno.test("words typed as one are found joined or side by side, and not apart", async () => {
  using vault = await indexed({
    "a.md": "The Wi-Fi runs on Node.js.",
    "b.md": "Nodes for note taking, zebra or fish.",
  });
  for (const query of ["wifi", "nodejs", "reset broken wifi router password today"]) {
    assert.deepEqual([vault.paths(query), vault.ask(query).corrections], [["a.md"], []], query);
  }
  assert.deepEqual(vault.ask("notetaking").corrections, [{ from: "notetaking", to: "note taking" }]);
  assert.deepEqual([vault.paths("notetaking"), vault.paths("zebrafish")], [["b.md"], []]);
});

Deno.test("a quoted phrase must stand as typed", async () => {
  using vault = await indexed({ "a.md": "The state of\nthe-art kiln.", "b.md": "The art of the state kiln." });
  assert.deepEqual(vault.paths('"state of the art"'), ["a.md"]);
  assert.deepEqual(vault.paths("kiln “Art of the State”"), ["b.md"]);
  assert.deepEqual(vault.paths('"kiln state"'), []);
  const loose = vault.ask('"art state" kiln');
  assert.deepEqual([loose.hits.length, loose.phrasesIgnored], [2, true]);
});

Deno.test("a typo is corrected and reported, but a code is not", async () => {
  using vault = await indexed({
    "a.md": "Restart the thermostat, ticket ab1234.",
    "b.md": "Carrot cake.",
    "c.md": "Parrot cage.",
  });
  for (const typo of ["thermostta", "hermostat", "thermosstat", "tgermostat", "thermustet", "thermo"]) {
    const { hits, corrections } = vault.ask(typo);
    assert.deepEqual([hits[0]?.row.path, corrections], ["a.md", [{ from: typo, to: "thermostat" }]]);
  }
  assert.equal(vault.ask("xarrot cage").corrections[0].to, "parrot");
  assert.equal(vault.ask("xarrot cake").corrections[0].to, "carrot");
  assert.deepEqual(vault.paths("ab1235"), []);
  Deno.removeSync(`${vault.root}/a.md`);
  await vault.index.refresh();
  assert.deepEqual(vault.ask("thermostta").corrections, []);
});

Deno.test("a typo or a missing ending is forgiven in other scripts too", async () => {
  using vault = await indexed({ "ar.md": "ذهبت إلى المكتبة", "hi.md": "मैं किताबें पढ़ता हूँ", "he.md": "הלכתי הביתה" });
  const found = ["المكتبه", "किताब", "הלחתי"].map((query) => vault.paths(query));
  assert.deepEqual(found, [["ar.md"], ["hi.md"], ["he.md"]]);
});

Deno.test("the fact that holds on the day ranks above the others of its line", async () => {
  using vault = await indexed({
    "first.md": managed({ valid_from: "2020-01-01" }, "The office is in Braga. Braga office, Braga."),
    "second.md": managed({ valid_from: "2023-01-01", supersedes: "[[first]]" }, "The office moved to Faro."),
    "third.md": managed({ valid_from: "2025-01-01", supersedes: "[[second]]" }, "We now sit in Viseu."),
  });
  assert.deepEqual(vault.paths("Braga office"), ["third.md", "first.md", "second.md"]);
  assert.equal(vault.paths("Braga office", { day: "2024-01-01" })[0], "second.md");
  assert.equal(vault.paths("office moved Faro", { day: "2021-01-01" })[0], "first.md");
});

Deno.test("a filter finds its notes under any number of better matches", async () => {
  const crowd = Array.from({ length: 200 }, (_, n) => [`n${n}.md`, managed({ scope: "project:big" }, "kelp kelp")]);
  using vault = await indexed({
    ...Object.fromEntries(crowd),
    "x/weak.md": managed({ type: "gotcha", scope: "project:small" }, `kelp ${"filler ".repeat(99)}`),
    "memory/_archive/gone.md": "kelp",
  });
  for (const filter of [{ types: ["gotcha"] }, { scope: "project:small" }, { folder: "x" }]) {
    assert.deepEqual(vault.paths("kelp", filter), ["x/weak.md"]);
  }
});

Deno.test("a hit shows its best passage under its headings", async () => {
  const long = `${"Ação é ß. ".repeat(300)}The spare key is under the gnome. ${"More words. ".repeat(300)}`;
  using vault = await indexed({
    "a.md": `---\na: 1\n---\r\n# House\r\n## Roof\r\nA key tile.\r\n## Garden\r\n### Pond\r\n${long}`,
  });
  const [hit] = vault.ask("spare key gnome").hits;
  assert.deepEqual(hit.headingPath, ["House", "Garden", "Pond"]);
  assert.match(hit.snippet, /^….{0,120}The spare key is under the gnome\..{0,280}…$/);
});

Deno.test("any text is a valid query, and a whole note finds itself", async () => {
  const essay = Array.from({ length: 30_000 }, (_, n) => `"word${n % 5000}"`).join(" ");
  using vault = await indexed({ "essay.md": essay, "b.md": "AND OR NOT NEAR c++ 图书" });
  const piece = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom('"', "*", "NEAR(", "c++", "'", "\0", "\ud800", "图", " "),
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => vault.ask(pieces.join("")).hits.every((hit) => hit.score > 0)),
    { seed: 3, numRuns: 300 },
  );
  assert.equal(rank(vault.index, { query: essay, limit: 1, day: DAY })[0].row.path, "essay.md");
});

Deno.test("terms are folded and stemmed, without stop words", () => {
  assert.deepEqual(terms("The Cafés were\nOPENING at 9"), ["cafe", "open", "9"]);
});

Deno.test("a part of a camelCase word or of a German compound is found, and one kana finds the other", async () => {
  using vault = await indexed({
    "code.md": "Call fetchOrderHistory once.\n",
    "post.md": "Die Krankenversicherung ist nicht mit der Post gekommen.\n",
    "cafe.md": "コーヒーとケーキ\n",
    "log.md": "The retry budget is small.\n",
  });
  assert.deepEqual(vault.paths("order history"), ["code.md"]);
  assert.deepEqual(vault.paths("retryBudget"), ["log.md"]);
  assert.deepEqual(vault.paths("Versicherung"), ["post.md"]);
  assert.deepEqual(vault.paths("けーき"), ["cafe.md"]);
});

Deno.test("a real word that no note holds is not swapped for another, which is only offered", async () => {
  using vault = await indexed({ "a.md": "Ask for help with the thermostat.\n" });
  const { hits, corrections, suggestions } = vault.ask("helm");
  assert.deepEqual([hits, corrections, suggestions], [[], [], [{ from: "helm", to: "help" }]]);
  assert.deepEqual(vault.paths("thermostta"), ["a.md"]);
});

Deno.test("words that every long note holds still count where they stand in one passage", async () => {
  const apart = "Nothing much to tell of that day, and so on. ".repeat(12);
  using vault = await indexed({
    "asked.md": `Ada sold her boat. ${apart}${apart}${apart}A harbour.\n`,
    "apart.md": `Ada ${apart} sold ${apart} boat ${apart}A harbour, the harbour.\n`,
    ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((n) => [`${n}.md`, `Ada ${apart} sold ${apart} boat ${apart}\n`])),
  });
  assert.equal(vault.paths("Ada sold a boat in which harbour")[0], "asked.md");
});
