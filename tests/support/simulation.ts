// Three machines take random steps. Every line written is unique, so any loss shows.
import assert from "node:assert/strict";
import { dirname } from "node:path";
import { Problem } from "../../core/base/problem.ts";
import { converge, Fleet } from "./sync.ts";

/** Numbers in [0, 1) that depend on the seed alone. */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

const NAMES = ["a", "b", "c", "d", "ação", "茶", "deep/e", "deep/f", "deep/er/g", "with space"].map((name) =>
  `wiki/${name}.md`
);
/** What an operation may rightly answer to a random request. */
const REFUSALS = ["conflict", "already_exists", "nothing_to_undo", "already_undone"];

const notesOf = (peer) => peer.paths.filter((path) => path.startsWith("wiki/") && path.endsWith(".md"));
const marksIn = (text) => text.match(/\bmark-\d+\b/g) ?? [];
/** A text can stand in a note and in its conflict copy, and each may be removed on a different machine. */
const marksOf = (peer) => Map.groupBy(notesOf(peer).flatMap((path) => marksIn(peer.read(path))), (mark) => mark);

export async function simulate(seed, steps) {
  await using fleet = new Fleet();
  const peers = [...await fleet.pair(), await fleet.join("server")];
  const random = seeded(seed);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const [acknowledged, removed] = [new Set(), new Set()];
  const totals = { syncs: 0, conflicts: 0, refused: 0 };
  let count = 0;
  const mark = () => `mark-${++count}`;
  const fresh = () => Array.from({ length: 6 }, mark).join("\n") + "\n";
  const editLines = (peer, path, drop) => {
    const lines = peer.read(path).split("\n");
    const at = lines.indexOf(pick(lines.filter((line) => line.startsWith("mark-"))));
    lines.splice(at < 0 ? lines.length : at, drop, mark());
    peer.write({ [path]: lines.join("\n") });
  };

  // Each gets a machine, a note that it has, and a name that it may not have.
  const keeping = [
    (peer, _path, name) => peer.call("write_page", { path: name, content: fresh() }),
    (peer, path) => peer.call("write_page", { path, mode: "append", content: mark() }),
    (peer, path) =>
      peer.call("set_properties", {
        path,
        set: { tags: [...marksIn(peer.read(path).split("\n---\n")[0].split("tags:")[1] ?? ""), mark()] },
      }),
    (peer, path, name) => peer.call("move", { from: path, to: name }),
    (peer, path) => editLines(peer, path, 0),
    (peer, path) => editLines(peer, path, 0),
    (peer, _path, name) => peer.paths.includes(name) || peer.write({ [name]: fresh() }),
    (peer, path, name) => {
      if (peer.paths.includes(name)) return;
      Deno.mkdirSync(dirname(`${peer.root}/${name}`), { recursive: true });
      Deno.renameSync(`${peer.root}/${path}`, `${peer.root}/${name}`);
    },
  ];
  const removing = [
    (peer, path) => editLines(peer, path, 1),
    (peer, path) => Deno.removeSync(`${peer.root}/${random() < 0.7 && pick(peer.copies) || path}`),
    (peer) => peer.call("undo", {}, "user"),
  ];
  const sync = async (peer) => {
    totals.conflicts += (await peer.sync()).conflicts.length;
    totals.syncs++;
  };

  for (let step = 0; step < steps; step++) {
    const peer = pick(peers);
    const path = pick(notesOf(peer).filter((path) => !path.includes(".conflict-")));
    const action = !path ? keeping[0] : random() < 0.22 ? sync : pick([...keeping, ...removing]);
    const before = marksOf(peer);
    await Promise.try(action, peer, path, pick(NAMES.filter((name) => name !== path))).catch((error) => {
      if (!(error instanceof Problem && REFUSALS.includes(error.code))) throw error;
      totals.refused++;
    });
    const after = marksOf(peer);
    for (const one of after.keys()) acknowledged.add(one);
    for (const [one, { length }] of before) {
      if (removing.includes(action) && (after.get(one)?.length ?? 0) < length) removed.add(one);
      assert.ok(after.has(one) || removed.has(one), `seed ${seed}, step ${step}: ${one} was lost by ${action}`);
    }
  }

  await converge(...peers);
  const kept = acknowledged.difference(removed);
  assert.deepEqual([...kept.difference(marksOf(peers[0]))], [], `seed ${seed}: texts were lost`);
  assert.equal(fleet.hub.git("log", "--oneline", "-m", "-G^(<<<<<<<|=======|>>>>>>>)", "main"), "");
  fleet.hub.git("fsck", "--strict");
  return { ...totals, texts: acknowledged.size, kept: kept.size };
}
