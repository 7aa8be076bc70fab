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
const SYNC_CHANCE = 0.22;
/** How often a removal picks a conflict copy, when there is marker. */
const REMOVE_COPY_CHANCE = 0.7;

const notesOf = (peer) => peer.paths.filter((path) => path.startsWith("wiki/") && path.endsWith(".md"));
const markersIn = (text) => text.match(/\bmark-\d+\b/g) ?? [];
/** A text can stand in a note and in its conflict copy, and each may be removed on a different machine. */
const markersOf = (peer) =>
  Map.groupBy(notesOf(peer).flatMap((path) => markersIn(peer.read(path))), (marker) => marker);

export async function simulate(seed, steps) {
  await using fleet = new Fleet();
  const peers = [...await fleet.pair(), await fleet.join("server")];
  const random = seeded(seed);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const acknowledged = new Set();
  const removed = new Set();
  const totals = { syncs: 0, conflicts: 0, refused: 0 };
  let count = 0;
  const newMarker = () => `mark-${++count}`;
  const newText = () => Array.from({ length: 6 }, newMarker).join("\n") + "\n";
  const editLines = (peer, path, drop) => {
    const lines = peer.read(path).split("\n");
    const at = lines.indexOf(pick(lines.filter((line) => line.startsWith("mark-"))));
    lines.splice(at < 0 ? lines.length : at, drop, newMarker());
    peer.write({ [path]: lines.join("\n") });
  };

  // Each gets a machine, a note that it has, and a name that it may not have.
  const keepingActions = [
    (peer, _path, name) => peer.call("write_page", { path: name, content: newText() }),
    (peer, path) => peer.call("write_page", { path, mode: "append", content: newMarker() }),
    (peer, path) => {
      const [frontmatter] = peer.read(path).split("\n---\n");
      const tags = markersIn(frontmatter.split("tags:")[1] ?? "");
      return peer.call("set_properties", { path, set: { tags: [...tags, newMarker()] } });
    },
    (peer, path, name) => peer.call("move", { from: path, to: name }),
    (peer, path) => editLines(peer, path, 0),
    (peer, path) => editLines(peer, path, 0),
    (peer, _path, name) => {
      if (!peer.paths.includes(name)) peer.write({ [name]: newText() });
    },
    (peer, path, name) => {
      if (peer.paths.includes(name)) return;
      Deno.mkdirSync(dirname(`${peer.root}/${name}`), { recursive: true });
      Deno.renameSync(`${peer.root}/${path}`, `${peer.root}/${name}`);
    },
  ];
  const removingActions = [
    (peer, path) => editLines(peer, path, 1),
    (peer, path) => {
      const copy = random() < REMOVE_COPY_CHANCE ? pick(peer.copies) : undefined;
      Deno.removeSync(`${peer.root}/${copy ?? path}`);
    },
    (peer) => peer.call("undo", {}, "user"),
  ];
  const sync = async (peer) => {
    const { conflicts } = await peer.sync();
    totals.conflicts += conflicts.length;
    totals.syncs++;
  };
  const pickAction = (hasNotes) => {
    if (!hasNotes) return keepingActions[0];
    if (random() < SYNC_CHANCE) return sync;
    return pick([...keepingActions, ...removingActions]);
  };

  for (let step = 0; step < steps; step++) {
    const peer = pick(peers);
    const path = pick(notesOf(peer).filter((path) => !path.includes(".conflict-")));
    const action = pickAction(path !== undefined);
    const before = markersOf(peer);
    await Promise.try(action, peer, path, pick(NAMES.filter((name) => name !== path))).catch((error) => {
      if (!(error instanceof Problem && REFUSALS.includes(error.code))) throw error;
      totals.refused++;
    });
    const after = markersOf(peer);
    for (const marker of after.keys()) acknowledged.add(marker);
    for (const [marker, { length }] of before) {
      if (removingActions.includes(action) && (after.get(marker)?.length ?? 0) < length) removed.add(marker);
      assert.ok(
        after.has(marker) || removed.has(marker),
        `seed ${seed}, step ${step}: ${marker} was lost by ${action}`,
      );
    }
  }

  await converge(...peers);
  const kept = acknowledged.difference(removed);
  assert.deepEqual([...kept.difference(markersOf(peers[0]))], [], `seed ${seed}: texts were lost`);
  assert.equal(fleet.hub.git("log", "--oneline", "-m", "-G^(<<<<<<<|=======|>>>>>>>)", "main"), "");
  fleet.hub.git("fsck", "--strict");
  return { ...totals, texts: acknowledged.size, kept: kept.size };
}
