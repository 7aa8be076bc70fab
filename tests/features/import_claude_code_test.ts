import assert from "node:assert/strict";
import { readMemoryFolder, scopeOfProject } from "../../core/features/import/_claude_code.ts";

Deno.test("a private mark survives frontmatter that does not parse", () => {
  const marks = [
    "Private: True",
    "private: yes",
    "tags: [a, private]",
    "tags:\n  - private/x",
    "private: false",
    "name: private keys",
  ];
  const files = marks.map((mark, at) => ({
    place: "",
    name: `${at}.md`,
    text: `---\ndescription: a: b\n${mark}\n---\nText\n`,
  }));
  const found = readMemoryFolder("", "global", files).items.map(({ properties }) => properties.private);
  assert.deepEqual(found, [true, true, true, true, undefined, undefined]);
});

Deno.test("a project's name is read from its folder's", () => {
  const scopes = [
    "-home-ana-lima-src-app",
    "-Users-bo-Documents-GitHub-my-app",
    "C--Users-bo-code",
    "-home-ana-lima",
    "x",
  ]
    .map((folder) => scopeOfProject(folder, "/home/ana-lima"));
  assert.deepEqual(scopes, ["project:app", "project:my-app", "project:code", "global", "global"]);
});
