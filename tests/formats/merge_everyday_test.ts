import * as fc from "fast-check";
import assert from "node:assert/strict";
import { decode, encode } from "../../core/base/files.ts";
import { mergeSides } from "../../core/formats/merge/sides.ts";

function merge(base: string | undefined, ours: string, theirs: string, path = "n.md"): string | undefined {
  const merged = mergeSides(path, base === undefined ? undefined : encode(base), encode(ours), encode(theirs));
  return merged && decode(merged);
}

const note = (yaml: string, body = "Text\n"): string => `---\n${yaml}\n---\n${body}`;

Deno.test("what both machines add at one place is kept, the remote's first", () => {
  const cases = [
    ["- a\n", "- a\n- ours\n", "- a\n- theirs\n", "- a\n- theirs\n- ours\n"],
    ["- a", "- a\r\n- ours", "- a\n- theirs", "- a\r\n- theirs\r\n- ours"],
    ["# L\n- \n# M\n", "# L\n- ours\n# M\n", "# L\n- theirs\n# M\n", "# L\n- theirs\n- ours\n# M\n"],
    ["A\n", "A\n\n# L\n- milk\n- x\n", "A\n\n# L\n- y\n- milk\n", "A\n\n# L\n- y\n- milk\n- x\n"],
    ["A\n", "A\n\nOurs.\n", "A\n\nTheirs.\n", "A\n\nTheirs.\n\nOurs.\n"],
    ["- [ ] a\n", "- [x] a\n- b\n", "- [x] a\n- c\n", "- [x] a\n- c\n- b\n"],
    ["A\n", "A\n```\n- x\n```\n", "A\n```\n- y\n```\n", "A\n```\n- y\n```\n```\n- x\n```\n"],
  ];
  for (const [base, ours, theirs, merged] of cases) assert.equal(merge(base, ours, theirs), merged);
  assert.equal(merge("```\na\n```\n", "```\na\nb\n```\n", "```\na\nc\n```\n"), undefined);
  assert.equal(merge("a\n", "a\nb\n", "a\nc\n", "script.py"), undefined);
  assert.equal(merge("- a\n", "- b\n", "- c\n"), undefined);
});

Deno.test("of two time stamps the later stays, but a date that the user chose is a conflict", () => {
  const stamps = [
    ["modified", "2025-01-01T10:00", "2025-01-01T11:00", "2025-01-01T12:00"],
    ["date modified", "May 1st 2025, 8:00:00 am", "May 1st 2025, 9:00:00 am", "May 1st 2025, 1:00:00 pm"],
    ["lastmod", "1700000000", "1700000001", "1700000002"],
    ["Modification-Date", "01/02/2025 10:00", "01/02/2025 11:00", "02/02/2025 09:00"],
  ];
  for (const [key, ...times] of stamps) {
    for (const place of [note, (line: string): string => `${line}\n`]) {
      const [base, earlier, later] = times.map((time) => place(`${key}: ${time}`));
      assert.deepEqual([merge(base, earlier, later), merge(base, later, earlier)], [later, later]);
    }
  }
  assert.equal(merge(note("due: 2025-01-01"), note("due: 2025-01-02"), note("due: 2025-01-03")), undefined);
  assert.equal(merge(note("modified: a"), note("modified: b"), note("modified: c")), undefined);
});

Deno.test("one memory, or one day's note, made on both machines becomes one note", () => {
  const ours = "id: A\norigin: agent:a\ntrust: low\ncreated: 2025-01-01";
  const theirs = "id: B\norigin: agent:b\ntrust: medium\ncreated: 2025-01-02";
  const both = "id: B\norigin: agent:b\ntrust: low\ncreated: 2025-01-01";
  assert.equal(
    merge(undefined, note(ours, "Closes at six\n"), note(theirs, "Closes at six.\n")),
    note(both, "Closes at six.\n"),
  );
  assert.equal(merge(undefined, note(ours, "Closes at six.\n"), note(theirs, "Closes at five.\n")), undefined);
  assert.equal(merge(undefined, note("scope: a"), note("scope: b")), undefined);

  const day = (log: string, tasks: string): string =>
    `# Day\n\n## Log\n\n${log}\n~~~query\ntoday\n~~~\n## Tasks\n\n${tasks}`;
  for (const path of ["daily/2025-01-31.md", "journals/2025_01_31.md", "2025/01/31.md", "January 31st, 2025.md"]) {
    assert.equal(
      merge(undefined, note(ours, day("- a\n  - ok\n", "- x\n")), note(theirs, day("- b\n  - ok\n", "- y\n")), path),
      note(both, day("- b\n  - ok\n- a\n  - ok\n", "- y\n- x\n")),
    );
  }
});

Deno.test("two values of the user's own are a conflict, though their key resembles a stamp or provenance", () => {
  const changed = [
    ["edited_by", "Ann", "Bob", "Cy"],
    ["edited_by", "", "agent:a", "Cy"],
    ["trust", "7/10", "8/10", "2/10"],
    ["updated", "nothing", "the prices", "the map"],
    ["confirmed", "no", "by Ann", "by Bob"],
    ["confirmations", "none", "from Ann", "from Bob"],
    ...["next_update", "update_due", "credited", "exchanged"].map((key) => [
      key,
      "2025-01-01",
      "2025-02-01",
      "2025-03-01",
    ]),
  ];
  for (const [key, ...values] of changed) {
    const [base, ours, theirs] = values.map((value) => note(`${key}: ${value}`));
    assert.equal(merge(base, ours, theirs), undefined, key);
  }
  for (const key of ["creatine", "recreation", "created_by", "origin", "approved_by"]) {
    assert.equal(merge(undefined, note(`${key}: one`), note(`${key}: other`), "2025-01-31.md"), undefined, key);
  }
  const stamped = note("updated: 2025-01-01");
  assert.equal(merge(note("updated: 2024-01-01"), note("updated:"), stamped), stamped);
});

Deno.test("two new footnotes or definitions of one label are a conflict, since only one would count", () => {
  assert.equal(merge("A\n", "A\n\n[^1]: Ours\n", "A\n\n[^1]: Theirs\n"), undefined);
  assert.equal(merge("A\n", "A\n\n[Map]: ours.md\n", "A\n\n[map]: theirs.md\n"), undefined);
  assert.equal(merge("A\n", "A\n[^a]: Ours\n", "A\n[^b]: Theirs\n"), "A\n[^b]: Theirs\n[^a]: Ours\n");
  assert.ok(merge("A\n", "A\nOurs\n\n[map]: map.md\n", "A\nTheirs\n\n[map]: map.md\n"));
});

Deno.test("whatever two machines add to a note, no line is lost or reordered", () => {
  const shapes = fc.constantFrom("- ", "  - ", "", "## ", "| ", "\n");
  const additions = fc.array(fc.tuple(fc.nat(5), shapes), { maxLength: 6 });
  const base = ["# Day", "- base 1", "- base 2", "## End", "base 3"];
  function withAdded(name: string, added: [number, string][]): string {
    const lines = base.map((line) => `${line}\n`);
    for (const [step, [at, shape]] of added.entries()) lines.splice(at, 0, `${shape}${name} ${step}\n`);
    return lines.join("");
  }
  const linesOf = (text: string): string[] => text.match(/.+/g) ?? [];
  const keepsAll = fc.property(additions, additions, fc.boolean(), (one, other, hasBase) => {
    const sides = [withAdded("ours", one), withAdded("theirs", other)];
    const merged = merge(hasBase ? withAdded("", []) : undefined, sides[0], sides[1], "2025-01-31.md");
    assert.ok(merged);
    for (const side of sides.map(linesOf)) {
      assert.deepEqual(linesOf(merged).filter((line) => side.includes(line)), side);
    }
  });
  fc.assert(keepsAll, { seed: 1, numRuns: 500 });
});
