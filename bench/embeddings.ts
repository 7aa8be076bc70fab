// Search by meaning: passages embedded in a second, and query time at 30,000 passages beside keywords alone.
// Usage: deno run -A bench/embeddings.ts [MODEL] [PASSAGES]
// The model embeds a sample. The other passages get random vectors, which take as long to compare as real ones.
import { fileURLToPath, pathToFileURL } from "node:url";
import { locateCode } from "../cli/launcher/code.ts";
import { describeHost } from "../cli/launcher/machine.ts";
import { runThread } from "../cli/launcher/sandbox.ts";
import { createGate } from "../core/features/ask/gate.ts";
import { embedBacklog } from "../core/features/embeddings/backlog.ts";
import { hubOf } from "../core/features/embeddings/hub.ts";
import { install } from "../core/features/embeddings/install.ts";
import type { InstalledModel } from "../core/features/embeddings/installed.ts";
import { chooseModel, saveSetting } from "../core/features/embeddings/manage.ts";
import { Outlines } from "../core/features/embeddings/outlines.ts";
import { hubSource } from "../core/features/embeddings/sources.ts";
import { VectorStore } from "../core/features/embeddings/store.ts";
import { Brain } from "../core/store/brain/brain.ts";
import { median, newHome, percentile, run, startServer, timed, timeEach } from "./_measure.ts";
import { madeNotes, madeQueries, readNotes, sentencesOf, writeNotes } from "./_notes.ts";

const DIST = fileURLToPath(new URL("../dist", import.meta.url));
const BIN = `${DIST}/cabecao`;
const SAMPLE = 400;
const [name = "all-minilm-l6-v2", size = "30000"] = Deno.args;

Deno.env.set("DENO_TLS_CA_STORE", "mozilla,system");
const scratch = Deno.makeTempDirSync({ prefix: "cabecao-bench-" });
const place = newHome(scratch);
const root = `${place.cwd}/brain`;
const cacheDir = `${scratch}/cache`;
place.env.CABECAO_CACHE_DIR = cacheDir;
const sentences = sentencesOf(readNotes(fileURLToPath(new URL("../docs", import.meta.url))));
const queries = madeQueries(sentences, 100, 5, 1);
const cabecao = (...args: string[]): Promise<string> => run([BIN, "--brain", root, ...args], place);

/** Adds notes until the brain has enough passages, and leaves only the sample without vectors. */
async function fill(brain: Brain, { fingerprint, dimensions }: InstalledModel): Promise<number> {
  using store = new VectorStore(brain.stateDir);
  const outlines = new Outlines(brain, store);
  const notes = madeNotes(sentences, Number(size));
  while (outlines.keys().size < Number(size)) {
    writeNotes(root, Array.from({ length: Math.ceil(Number(size) / 100) }, () => notes.next().value!));
    await outlines.refresh(await brain.index());
  }
  const keys = [...outlines.keys()];
  const random = (): Int8Array => crypto.getRandomValues(new Int8Array(dimensions));
  store.put(fingerprint, keys.slice(SAMPLE).map((key) => ({ key, vector: random() })));
  return keys.length;
}

async function searchTimes(): Promise<Record<string, number>> {
  const server = await startServer([BIN, "mcp", "--brain", root], place);
  const first = await timed(() => server.call("search", { query: queries[0] }));
  const times = await timeEach(queries, (query) => server.call("search", { query }));
  await server.close();
  const command = await timeEach(queries.slice(0, 3), (query) => cabecao("search", query));
  const figures = {
    "first, ms": first,
    "median, ms": median(times),
    "p95, ms": percentile(times, 0.95),
    "command, ms": median(command),
  };
  return Object.fromEntries(Object.entries(figures).map(([label, ms]) => [label, Math.round(ms)]));
}

try {
  await run([BIN, "init", "--dir", root, "--no-clients"], place);
  const code = locateCode(pathToFileURL(`${DIST}/lib/main.js`).href);
  const permissions = { read: [scratch], write: [scratch], run: [], net: [] };
  const launcher = { thread: { run: runThread.bind(null, code, permissions) }, llm: createGate(undefined) };
  const host = { ...describeHost(code.executable), cacheDir, env: place.env, launcher };
  const brain = new Brain(root, host);
  const quiet = { onStart: () => Promise.resolve(), onRequest: () => {}, onBytes: () => {} };
  const source = await hubSource(chooseModel(brain, name), { hub: hubOf(Deno.env.toObject()), ...quiet });
  const model = await install(source, host);
  const passages = await fill(brain, model);
  const moments: number[] = [];
  await embedBacklog(brain, model, { onProgress: () => moments.push(performance.now()) });
  // The first quarter is the runtime warming up.
  const warm = moments.slice(SAMPLE / 4);
  const rate = 1000 * (warm.length - 1) / (warm.at(-1)! - warm[0]);
  const keywords = await searchTimes();
  await saveSetting(brain, { enabled: true, model: model.name, fingerprint: model.fingerprint });
  brain.close();
  console.log(`${model.name}: ${rate.toFixed(1)} passages a second on ${navigator.hardwareConcurrency} cores.`);
  console.log(`Search among ${passages} passages:`);
  console.table({ keywords, "with meaning": await searchTimes() });
} finally {
  Deno.removeSync(scratch, { recursive: true });
}
