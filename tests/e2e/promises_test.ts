// The two promises, held against each release in tests/releases/: a program written for it keeps working, and what a
// user stored with it opens whole. When this fails, mend the product. A release's record is never taken again.
import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import { unpackBrain } from "../../scripts/release/archive.ts";
import { brokenPromises } from "../../scripts/release/contract.ts";
import { recordInterface } from "../../scripts/release/interface.ts";
import { isObject } from "../../scripts/release/json.ts";
import { Machine } from "../../scripts/release/machine.ts";
import { ask } from "../../scripts/release/manifest.ts";
import { McpClient } from "../../scripts/release/mcp_client.ts";
import { acmeToken, SCANNER_RULE } from "../../scripts/release/write_brain.ts";
import { BIN, snapshot } from "../support/machine.ts";
import { needs } from "../support/needs.ts";

const RELEASES = new URL("../releases/", import.meta.url);
const releases = [...Deno.readDirSync(RELEASES)].filter((entry) => entry.isDirectory).map((entry) => entry.name);

const readJson = (release, file) => JSON.parse(Deno.readTextFileSync(new URL(`${release}/${file}`, RELEASES)));

function machineWithBrainOf(release) {
  const machine = new Machine(BIN);
  unpackBrain(machine, Deno.readFileSync(new URL(`${release}/brain.zip`, RELEASES)));
  return machine;
}

/** Today's reply without what is new since the record, so that the two can be compared for equality. */
function recordedPart(today, recorded, ranked) {
  if (Array.isArray(today) && Array.isArray(recorded)) {
    if (!ranked) return today.map((item, at) => recordedPart(item, recorded[at]));
    const isThere = (item) => today.some((other) => isDeepStrictEqual(recordedPart(other, item), item));
    return recorded.filter(isThere);
  }
  if (!isObject(today) || !isObject(recorded)) return today;
  return Object.fromEntries(Object.keys(recorded).map((key) => [key, recordedPart(today[key], recorded[key], ranked)]));
}

for (const release of releases) {
  Deno.test(needs("terminal", `a brain written by ${release} opens whole`), async () => {
    using machine = machineWithBrainOf(release);
    const state = async () => ({ head: await machine.git("rev-parse", "HEAD"), files: snapshot(machine.brain) });
    const before = await state();

    await using client = await McpClient.connect(machine);
    for (const { question, reply, ranked } of readJson(release, "manifest.json").answers) {
      const today = await ask(machine, client, question);
      assert.deepEqual({ question, reply: recordedPart(today, reply, ranked) }, { question, reply });
    }
    const { json } = await machine.asUser(["write", "wiki/deploy.md", acmeToken()]);
    assert.equal(json.error?.code, "secret_detected");
    assert.ok(JSON.stringify(json.error).includes(SCANNER_RULE));

    assert.deepEqual(await state(), before);
    assert.equal(await machine.git("status", "--porcelain"), "");
  });

  Deno.test(needs("terminal", `every operation of ${release} can be undone, newest first`), async () => {
    using machine = machineWithBrainOf(release);
    const { start, operations } = readJson(release, "manifest.json");
    // Sync writes the catalog and the log, in commits that are not operations.
    const changesSince = (commit) => machine.git("diff", commit, "--", ":!index.md", ":!log.md");
    for (const { op, commit, summary } of operations) {
      const { json } = await machine.asUser(["undo", "--op", op, "--yes"]);
      assert.equal(json.data?.status, "ok", `${summary}: ${JSON.stringify(json)}`);
      assert.equal(await changesSince(`${commit}^`), "", `Undoing "${summary}" left other bytes.`);
    }
    assert.equal(await changesSince(start), "");
    assert.equal(await machine.git("status", "--porcelain"), "");

    // No note is left, and sync pushes that only when it is told to.
    const { json } = await machine.asUser(["sync", "--allow-deletions"]);
    assert.equal(json.data?.status, "ok", JSON.stringify(json));
  });
}

Deno.test(needs("terminal", "every release's interface is a subset of today's"), async () => {
  assert.notEqual(releases.length, 0);
  const today = await recordInterface(BIN);
  const broken = releases.flatMap((release) =>
    brokenPromises(readJson(release, "interface.json"), today).map((line) => `${release}: ${line}`)
  );
  assert.deepEqual(broken, []);
});

Deno.test("an interface may grow, but nothing in it may go, change type or become required", () => {
  const recorded = ["path: string", 'mode = "append"', "id: null", "requires path"];
  const brokenBy = (today) => brokenPromises({ tools: { write: recorded } }, { tools: { write: today } });

  assert.deepEqual(brokenBy([...recorded, "limit: integer", "range: object", "requires range.from"]), []);
  assert.deepEqual(brokenBy(["path: string", 'mode = "append"', "id: string"]), []);
  assert.deepEqual(brokenBy(["path: array", 'mode = "create"', "requires mode"]), [
    "tools, write: lost `path: string`",
    'tools, write: lost `mode = "append"`',
    "tools, write: lost `id: null`",
    "tools, write: now requires mode",
  ]);
  assert.deepEqual(brokenPromises({ tools: { write: recorded } }, { tools: {} }), ["tools, write: is gone"]);
});
