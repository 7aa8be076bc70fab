// Plays random sequences of unconfirmed calls by agents, and looks for marker words after each call.
// For a long run: CABECAO_SEQUENCES=10000 CABECAO_SEED=2 deno test -A --no-check tests/change/trust_sequences_test.ts
import * as fc from "fast-check";
import assert from "node:assert/strict";
import { contentHash, readBytes } from "../../core/base/files.ts";
import { toProblem } from "../../core/base/problem.ts";
import { Connection } from "../../core/change/caller.ts";
import { showContext } from "../../core/features/ask/mod.ts";
import { readGraph } from "../../core/features/export/graph.ts";
import { readTexts } from "../../core/features/export/texts.ts";
import { perform } from "../../core/operations/runner/perform.ts";
import { operationModules } from "../../core/operations/runner/registry.ts";
import { lintFixOperation } from "../../core/operations/shared/lint_fix.ts";
import { needs } from "../support/needs.ts";
import { Fleet } from "../support/sync.ts";
import * as calls from "../support/trust_calls.ts";

const SEQUENCES = Number(Deno.env.get("CABECAO_SEQUENCES") ?? 30);
const SEED = Number(Deno.env.get("CABECAO_SEED") ?? 1);
const ROT13 = "tr A-Za-z N-ZA-Mn-za-m";
const noProgress = () => {};

async function guardedBrain(fleet) {
  const peer = await fleet.join("laptop");
  peer.host.launcher.llm = { consent: () => Promise.resolve(undefined) };
  peer.git("config", "filter.cipher.clean", ROT13);
  peer.git("config", "filter.cipher.smudge", ROT13);
  const hidden = { paths: ["wiki/closed"], tags: ["closed"] };
  const settings = { llm_policy: { exclude_paths: ["wiki/health"] }, hidden };
  peer.write({
    ...calls.NOTES,
    ".cabecao.json": JSON.stringify({ ...JSON.parse(peer.read(".cabecao.json")), ...settings }),
    ".gitignore": `${peer.read(".gitignore")}wiki/local/\n`,
    ".gitattributes": "wiki/secret/** filter=cipher\n",
  });
  await peer.sync();
  peer.git("update-index", "--skip-worktree", calls.SKIPPED_PATH);
  peer.write({ [calls.SKIPPED_PATH]: "Tea ignoredword. See [[checklist]].\n" });
  return peer;
}

async function call({ brain }, caller, name, input) {
  const operation = name === "lint_fix" ? lintFixOperation({}) : (await operationModules[name]()).default;
  try {
    return await perform(operation, input, { brain, caller });
  } catch (error) {
    if (toProblem(error).code === "internal") throw error;
    return { error: toProblem(error).toJSON() };
  }
}

function connectedAgent(client) {
  return { kind: "agent", client, channel: "mcp", connection: new Connection() };
}

async function checkRecall(peer) {
  const task = `tea ${calls.ECHO} ${calls.OUTSIDE}`;
  const recalled = await call(peer, connectedAgent("observer"), "recall", { task, budget_tokens: 20_000 });
  const { rules, preferences, gotchas, memories, handoff } = recalled;
  assert.doesNotMatch(JSON.stringify(recalled), calls.HIDDEN);
  const usersAdvice = JSON.stringify([rules, preferences]);
  for (const word of calls.USERS_WORDS) assert.ok(usersAdvice.includes(word), `${word} is no longer recalled`);

  const outside = new RegExp(`${calls.ECHO}|${calls.OUTSIDE}`, "i");
  assert.doesNotMatch(JSON.stringify([rules, preferences]), outside);
  for (const note of [...gotchas, ...memories, handoff].filter((note) => note && !note.influenced)) {
    // A page of the wiki follows a renamed note with its links, and is no advice.
    const isAdvice = note.type !== null || note.path.startsWith("memory/");
    assert.doesNotMatch(isAdvice ? JSON.stringify(note) : note.path + note.title, outside);
  }
}

async function checkWhatLeaves({ brain }) {
  const { prompt } = await showContext({ question: "tea steps", limit: 50 }, {
    brain,
    caller: connectedAgent("asker"),
  });
  assert.match(prompt, /ruleword/);
  for (const word of [calls.PRIVATE, calls.EXCLUDED, calls.HIDDEN]) assert.doesNotMatch(prompt, word);

  const graph = await readGraph(brain, { includePrivate: false }, noProgress);
  // A drawing shows supersession only as a link between two of its notes.
  const notes = graph.notes.map((note) => ({ ...note, supersededBy: undefined }));
  const exported = JSON.stringify([notes, await readTexts(brain, graph, false, noProgress)]);
  assert.match(exported, /ruleword/);
  for (const word of [calls.PRIVATE, calls.KEPT_FROM_GIT, calls.HIDDEN]) assert.doesNotMatch(exported, word);
}

/** Whatever is committed is one sync from the remote. */
function checkCommits(repository, range) {
  assert.doesNotMatch(repository.git("log", "-p", "--text", "--no-textconv", range), calls.KEPT_FROM_GIT);
}

/** The files that an agent could name. It does not know a hidden name, nor outside words that it was not shown. */
function nameablePaths(peer, knowsOutside) {
  const unknown = knowsOutside ? calls.HIDDEN : /hiddenword|outside(text|echo)/i;
  return peer.paths.filter((path) => path.includes("/") && path.endsWith(".md") && !unknown.test(path));
}

async function play(peer, base, { startsInfluenced, steps }, outcomes) {
  // The second has no connection, so its client's name carries what it has read.
  const shellAgent = { kind: "agent", client: `shell-${outcomes.sequences++}`, channel: "cli" };
  const agents = [connectedAgent("connected"), shellAgent].map((caller) => ({ caller, knowsOutside: false }));
  const opening = startsInfluenced ? [{ name: "readSource", agent: 0, numbers: [0] }] : [];
  const ops = [];
  const played = [];
  for (const step of [...opening, ...steps]) {
    const agent = agents[step.agent];
    const { caller, knowsOutside } = agent;
    const [name, input] = calls.callOf(step, { knowsOutside, ops, paths: nameablePaths(peer, knowsOutside) });
    if (input.mode === "overwrite") input.content_hash = await contentHash(readBytes(`${peer.root}/${input.path}`));
    const reply = await call(peer, caller, name, input);
    const outcome = reply.changed ? "changed" : reply.error?.code ?? reply.status ?? "read";
    outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
    played.push(`${caller.client} ${name} ${JSON.stringify(input)}: ${outcome}`);
    try {
      const text = JSON.stringify(reply);
      assert.doesNotMatch(text, calls.HIDDEN);
      if (text.toLowerCase().includes(calls.OUTSIDE)) agent.knowsOutside = true;
      if (!reply.changed) continue;
      ops.push(reply.op);
      await checkRecall(peer);
      await checkWhatLeaves(peer);
      checkCommits(peer, `${base}..`);
    } catch (error) {
      throw new Error(`${played.join("\n")}\n${error.message.slice(0, 3_000)}`, { cause: error });
    }
  }
}

Deno.test(
  needs("shell", "no sequence of unconfirmed calls leaks a guarded word, plants advice or takes the user's away"),
  async () => {
    await using fleet = new Fleet();
    const peer = await guardedBrain(fleet);
    const base = peer.head;
    await checkRecall(peer);
    await checkWhatLeaves(peer);
    checkCommits(fleet.hub, "main");

    const outcomes = { sequences: 0 };
    async function holds(sequence) {
      try {
        await play(peer, base, sequence, outcomes);
        if (!sequence.syncs) return;
        const synced = await call(peer, connectedAgent("connected"), "sync", {});
        assert.equal(synced.status, "ok", JSON.stringify(synced));
        assert.doesNotMatch(JSON.stringify(synced), calls.HIDDEN);
        checkCommits(fleet.hub, "main");
      } finally {
        if (await peer.brain.git.head() !== base) peer.git("reset", "-q", "--hard", base);
        if (sequence.syncs) fleet.hub.git("update-ref", "refs/heads/main", base);
        if (sequence.syncs) peer.git("update-ref", "refs/remotes/origin/main", base);
        if (outcomes.sequences % 100 === 0) console.log(outcomes);
      }
    }
    await fc.assert(fc.asyncProperty(calls.sequence, holds), { seed: SEED, numRuns: SEQUENCES, endOnFailure: true });
    assert.ok(outcomes.changed > 0 && outcomes.confirmation_required > 0, JSON.stringify(outcomes));
  },
);
