import assert from "node:assert/strict";
import { parseConfig } from "../../core/formats/config/brain_config.ts";

const parse = (settings: unknown) => parseConfig(JSON.stringify(settings));

Deno.test("a setting that is absent or null gets its default, and unknown sections are kept", () => {
  const config = parse({ noteDirs: ["./notes/", "."], logMd: null, indexMd: 7, commit: { mine: 1 }, other: [1] });
  assert.deepEqual(config, {
    schemaVersion: 1,
    noteDirs: ["notes", "."],
    indexMd: true,
    logMd: "log.md",
    scaffold: [],
    relations: [],
    commit: { mine: 1, message: "vault backup: {{date}}", dateFormat: "YYYY-MM-DD HH:mm:ss" },
    other: [1],
  });
});

Deno.test("a wrong setting is refused by name", () => {
  const wrong: [string, object][] = [
    ["schemaVersion", { schemaVersion: 0 }],
    ["noteDirs", { noteDirs: [] }],
    ["noteDirs", { noteDirs: "wiki" }],
    ["noteDirs.1", { noteDirs: ["wiki", "../up"] }],
    ["logMd", { logMd: "wiki/log.md" }],
    ["scaffold.0", { scaffold: [3] }],
    ["relations.0", { relations: ["a b"] }],
    ["commit", { commit: [] }],
    ["commit.message", { commit: { message: null } }],
  ];
  for (const [key, settings] of wrong) assert.throws(() => parse(settings), new RegExp(`not valid at "${key}"`));
  assert.throws(() => parse([]), /does not hold an object/);
});
