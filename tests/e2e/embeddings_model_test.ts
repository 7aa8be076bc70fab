// The one test with a real model. Its download is kept between runs, outside the repository.
import assert from "node:assert/strict";
import { tmpdir } from "node:os";
import { namesIn } from "../../core/base/files.ts";
import { hubOf } from "../../core/features/embeddings/hub.ts";
import { tempBrain } from "../support/machine.ts";
import { asUser } from "../support/tiny_model.ts";

const MODEL = "Xenova/all-MiniLM-L6-v2";
const CACHE = `${tmpdir()}/cabecao-test-models`;
const NETWORK = Object.fromEntries(
  Object.entries(Deno.env.toObject()).filter(([name]) =>
    /^(HF_ENDPOINT|SSL_CERT_\w+|DENO_CERT|\w+_PROXY)$/i.test(name)
  ),
);

/** A program of its own, since this one's certificate store is fixed once any test has made a request. */
function hubAnswers() {
  const url = new URL(`${MODEL}/resolve/main/config.json`, hubOf(NETWORK));
  const probe = "Deno.exit((await fetch(Deno.args[0], { signal: AbortSignal.timeout(8000) })).ok ? 0 : 1)";
  const env = { DENO_TLS_CA_STORE: "mozilla,system" };
  return new Deno.Command(Deno.execPath(), { args: ["eval", probe, url.href], env }).outputSync().success;
}

const available = namesIn(`${CACHE}/models`).some((name) => name !== "draft") || hubAnswers();

Deno.test(`${MODEL} finds paraphrases and duplicates (ignored without the hub)`, { ignore: !available }, async () => {
  await using machine = await tempBrain({
    "a.md": "The automobile would not start because its battery was flat.\n",
    "b.md": "Keep loaves wrapped in linen so they stay fresh.\n",
    "c.md": "My physician prescribed antibiotics for the infection.\n",
    "d.md": "Checkout fails with ERR_4421 when the payment card is declined.\n",
    "e.md": "Seen once in the nightly export: ERR_4412.\n",
  });
  Object.assign(machine.env, NETWORK, { CABECAO_CACHE_DIR: CACHE });
  const { data, error } = await asUser(machine, ["embeddings", "on", MODEL]);
  assert.equal(data?.embedded, 5, error?.message);
  const { ok } = await machine.connect();
  const expected = {
    "vehicle trouble": "a.md",
    "storing bread": "b.md",
    "doctor gave me medicine": "c.md",
    "ERR_4412": "e.md",
    "what is ERR_4412": "e.md",
  };
  for (const [query, path] of Object.entries(expected)) {
    assert.equal((await ok("search", { query })).hits[0].path, path, query);
  }

  const decide = async (content) => (await ok("remember", { content, type: "preference" })).decision;
  assert.equal(await decide("Use pnpm, not npm."), "created");
  assert.equal(await decide("I prefer tabs to spaces."), "created");
  assert.equal(await decide("Always install packages with pnpm instead of npm."), "needs_resolution");
});
