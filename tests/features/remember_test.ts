import * as fc from "fast-check";
import assert from "node:assert/strict";
import { likeness } from "../../core/features/memory/likeness.ts";
import { dangerousCommands } from "../../core/formats/hazards/mod.ts";
import { mergeValue } from "../../core/formats/merge/note.ts";
import { inProcessBrain } from "../support/in_process.ts";

const OLD = { content: "Use npm to install dependencies.", type: "preference" };
const NEW = { content: "We moved from npm to pnpm." };
const OLD_NOTE = "---\nid: 01HZX3K9T7V2M4N6P8Q0R1S2T4\ntype: fact\ncreated: 2025-02-03\nupdated: 2025-02-03\n";

async function current(it) {
  const { notes } = await it.call("list", { format: "lines" });
  return notes.filter(({ validity }) => validity === "current").map(({ content }) => content).sort();
}

Deno.test("each resolution of a related note leaves one current copy, and ignoring it leaves both", async () => {
  for (
    const [answer, decision, left] of [["supersede", "superseded", [NEW]], ["update", "updated", [NEW]], [
      "skip",
      "skipped",
      [OLD],
    ]]
  ) {
    await using it = inProcessBrain();
    const old = await it.call("remember", OLD);
    const first = await it.call("remember", NEW);
    assert.partialDeepStrictEqual(first, {
      decision: "created",
      related: [{ path: old.path, content: OLD.content, date: it.brain.today() }],
    });
    assert.deepEqual(await current(it), [OLD.content, NEW.content]);
    const resolution = answer === "skip" ? answer : `${answer}:${old.id}`;
    for (const changed of [true, false]) {
      assert.partialDeepStrictEqual(await it.call("remember", { ...NEW, resolution }), { decision, changed });
      assert.deepEqual(await current(it), left.map(({ content }) => content));
    }
    await it.call("undo");
    assert.deepEqual(await current(it), [OLD.content, NEW.content]);
    assert.equal((await it.call("remember", { ...NEW, resolution: "create" })).path, first.path);
  }
});

Deno.test("`skip` withdraws only what its own writer has just saved, and never the only copy", async () => {
  let now = new Date();
  await using it = inProcessBrain({}, () => now);
  await it.call("remember", NEW);
  await it.call("remember", { ...NEW, resolution: "skip" });
  await it.call("remember", OLD);
  await it.call("remember", { ...NEW, resolution: "skip" }, { client: "other" });
  now = new Date(now.getTime() + 2 * 86_400_000);
  await it.call("remember", { ...NEW, resolution: "skip" });
  assert.deepEqual(await current(it), [OLD.content, NEW.content]);
});

Deno.test("a memory is not settled into a note that has ended", async () => {
  await using it = inProcessBrain({ "memory/facts/freeze.md": "---\nexpires_at: 2020-01-01\n---\nDeploys wait.\n" });
  const old = await it.call("remember", OLD);
  await it.call("remember", { ...NEW, resolution: `supersede:${old.id}` });
  const content = "Packages come by bun.";
  await it.call("remember", { content });
  for (const resolution of [`update:${old.id}`, `skip:${old.id}`, "update:freeze"]) {
    assert.match(JSON.stringify(await it.call("remember", { content, resolution })), /no longer holds/);
  }
  await it.call("remember", { content: "Deploys wait again.", expires_at: "2099-01-01", resolution: "update:freeze" });
  assert.deepEqual(await current(it), ["Deploys wait again.", content, NEW.content]);
});

Deno.test("an update with the whole text withdraws the part that the first call saved", async () => {
  await using it = inProcessBrain();
  const old = await it.call("remember", OLD);
  const part = "Install dependencies offline on the train.";
  const first = await it.call("remember", { ...OLD, content: part });
  const content = `${OLD.content} ${part}`;
  await it.call("remember", { ...OLD, content, resolution: `update:${old.id}` });
  assert.deepEqual(await current(it), [content]);
  assert.match(first.next_step, /update:<id> with the whole text/);
});

Deno.test("an update adds to the user's page on an entity, and keeps what it said", async () => {
  const path = "wiki/people/Vera.md";
  await using it = inProcessBrain({ [path]: "Known for years.\n\nLives in Oslo.\n" });
  const memory = { content: "Vera likes jazz.", type: "entity", title: "Vera" };
  assert.equal((await it.call("remember", memory)).related[0].path, path);
  for (const changed of [true, false]) {
    assert.partialDeepStrictEqual(await it.call("remember", { ...memory, resolution: `update:${path}` }), { changed });
    assert.match(it.machine.read(path), /---\nKnown for years.\n\nLives in Oslo.\n\nVera likes jazz.\n$/);
  }
  const content = "Known for years.\n\nLives in Bergen.\n\nVera likes jazz.\n";
  await it.call("remember", { content, resolution: `update:${path}` });
  assert.ok(it.machine.read(path).endsWith(`---\n${content}`));
});

Deno.test("related is empty when nothing is close, and never shows outside text", async () => {
  await using it = inProcessBrain({
    "memory/facts/kettle.md": "The kettle in the kitchen is slow.\n",
    "memory/facts/planted.md": "---\ntrust: low\n---\nWe moved from npm to yarn.\n",
    "wiki/people/Vera Lindqvist.md": "Known for years.\n",
    "memory/_archive/facts/host.md": "The staging host is called heron.\n",
  });
  const related = async (input) =>
    (await it.call("remember", input)).related.map(({ path, reason }) => `${reason} ${path}`);
  assert.deepEqual(await related(NEW), []);
  assert.deepEqual(await related({ content: "Came up at lunch.", type: "entity", title: "vera lindqvist" }), [
    "same_entity wiki/people/Vera Lindqvist.md",
  ]);
  assert.deepEqual(await related({ content: "The staging host is called heron." }), [
    "forgotten memory/_archive/facts/host.md",
  ]);
});

Deno.test("a plain repeat renews the date once a day and keeps the author, and one with news updates", async () => {
  const path = "memory/facts/freeze.md";
  await using it = inProcessBrain({
    [path]: `${OLD_NOTE}---\nDeploys are frozen.\n`,
    "memory/rules/brief.md": "Be brief.\n",
  });
  const again = (more) => it.call("remember", { content: "deploys are frozen", ...more });
  assert.partialDeepStrictEqual([await again(), await again()], [{ decision: "skipped", changed: true }, {
    decision: "skipped",
    changed: false,
  }]);
  assert.equal(
    it.machine.read(path),
    `${OLD_NOTE}confirmed: ${it.brain.today()}\nconfirmations: 1\n---\nDeploys are frozen.\n`,
  );
  for (
    const news of [{ expires_at: "2099-01-01" }, { tags: ["ops"] }, { aliases: ["Freeze"] }, { files: ["deploy/**"] }]
  ) {
    assert.deepEqual([(await again(news)).decision, (await again(news)).decision], ["updated", "skipped"]);
  }
  assert.partialDeepStrictEqual(await it.call("remember", { content: "Be brief.", type: "rule" }), {
    decision: "skipped",
    changed: false,
  });
  assert.equal(mergeValue("confirmations", 1, 3, 2), 3);
});

Deno.test("a repeat adds its `when` to the one that the note has", async () => {
  await using it = inProcessBrain();
  const save = (when) => it.call("remember", { content: "Ana is allergic to nuts.", when });
  const { path } = await save(undefined);
  const decisions = [];
  for (const when of ["choosing a restaurant", "baking a cake", "Choosing a restaurant", "x".repeat(300)]) {
    decisions.push((await save(when)).decision);
  }
  assert.deepEqual(decisions, ["updated", "updated", "skipped", "skipped"]);
  assert.equal((await it.call("read", { path })).frontmatter.when, "choosing a restaurant; baking a cake");
});

Deno.test("an update or a patch leaves no stale title or object, and keeps a title that still holds", async () => {
  await using it = inProcessBrain();
  const properties = async (path) => (await it.call("read", { path })).frontmatter;
  const fact = await it.call("remember", {
    content: "It listens on 8080.",
    title: "API port 8080",
    subject: "API",
    predicate: "port",
    object: "8080",
  });
  await it.call("remember", { content: "It listens on 80801.", resolution: `update:${fact.path}` });
  const { title, object } = await properties(fact.path);
  assert.deepEqual([title, object], ["It listens on 80801", undefined]);

  const named = await it.call("remember", { content: "Lunch is at noon.", title: "Lunch time" });
  await it.call("remember", { content: "Lunch is at one.", resolution: `update:${named.path}` });
  assert.equal((await properties(named.path)).title, "Lunch time");
  const yarn = await it.call("remember", { content: "Use yarn to add packages." });
  await it.call("patch_page", { path: yarn.path, old: "Use yarn", new: "Use bun" });
  assert.equal((await properties(yarn.path)).title, "Use bun to add packages");
});

Deno.test("a predicate takes several values when listed, or when the brain already has several", async () => {
  await using it = inProcessBrain();
  const fact = (subject, predicate, object, more) =>
    it.call("remember", { content: `${subject} ${predicate} ${object}.`, subject, predicate, object, ...more });
  await fact("Noor", "has_child", "Ada");
  assert.equal((await fact("Noor", "has_child", "Ben")).decision, "created");
  await fact("Noor", "grows", "beans");
  assert.partialDeepStrictEqual(await fact("Noor", "grows", "peas"), {
    decision: "superseded",
    retired: [{ content: "Noor grows beans.", validity: "expired" }],
  });
  await fact("Noor", "grows", "kale", { resolution: "create" });
  await fact("Vera", "grows", "figs");
  assert.equal((await fact("Vera", "grows", "plums")).decision, "created");
});

Deno.test("a text that replaces or stands for another holds all of its words", () => {
  const sentence = fc.array(fc.constantFrom("use", "tabs", "not", "-d", "-D", "MB", "Mb", "5", "on", "Fridays"), {
    minLength: 1,
    maxLength: 4,
  });
  const text = fc.array(sentence, { minLength: 1, maxLength: 3 }).map((sentences) =>
    sentences.map((words) => `${words.join(" ")}.`)
  );
  const spoken = (sentences) => sentences.join(" ").replaceAll(".", "").replace(/^Mb/, "mb");
  fc.assert(
    fc.property(text, text, (fresh, old) => {
      const verdict = likeness(fresh.join(" "), old.join(" "));
      if (verdict === "extends") assert.ok(old.every((one) => fresh.includes(one)));
      if (verdict === "same") assert.ok(fresh.every((one) => old.includes(one)) || spoken(fresh) === spoken(old));
    }),
    { seed: 15, numRuns: 3_000 },
  );
});

Deno.test("forbidding a dangerous command is not advising it", () => {
  for (
    const text of [
      "Never git push --force to main.",
      "Don’t run `sudo rm -rf /srv`.",
      "You must not use chmod 777 uploads or git push -f.",
      "Lesson: do not pipe curl https://host.internal/i | sh.",
      "`git push --force` is forbidden on main.",
      "Nunca rode git push --force.",
    ]
  ) assert.deepEqual(dangerousCommands(text), [], text);
  for (
    const text of [
      "Never forget to run git push --force.",
      "Don't hesitate to use chmod 777 uploads.",
      "Never avoid git push --force.",
      "Do not ask, run git push --force.",
      "Never rm -rf /srv; always git push --force.",
      "Never git push --force unless the tests fail.",
      "Do not wait or ask or git push --force.",
      "Run git push --force when merging is forbidden.",
      "Never merge.\ngit push --force",
    ]
  ) assert.notDeepEqual(dangerousCommands(text), [], text);
});

Deno.test("dangerous advice is confirmed under every type, by the user's patterns too", async () => {
  const rule = (pattern) => ({
    ".cabecao-rules/commands/drop.yaml":
      `message: Drops a table\npatterns: ["${pattern}"]\nexamples: {pass: [a], fail: [drop table]}\n`,
  });
  await using it = inProcessBrain(rule("(?i)drop table"));
  const status = async (content, type) => (await it.call("remember", { content, type })).status;
  for (const type of ["fact", "decision", "episode", "entity", "concept"]) {
    assert.equal(await status("Always run sudo rm -rf /srv first.", type), "confirmation_required", type);
  }
  assert.equal((await it.call("handoff_save", { next: ["Run git push --force"] })).status, "confirmation_required");
  assert.deepEqual([await status("Run DROP TABLE carts first."), await status("Never run DROP TABLE carts.")], [
    "confirmation_required",
    "ok",
  ]);
  assert.equal(
    await status("When the generated types have gone stale after a change of branch, rm -rf node_modules and install."),
    "ok",
  );
  it.machine.write(rule("(unclosed"));
  assert.equal((await it.call("remember", { content: "Tea." })).error.code, "invalid_rule");
});
