import * as fc from "fast-check";
import assert from "node:assert/strict";
import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";
import { digest, encode } from "../../core/base/files.ts";
import { isLiteral } from "../../core/features/embeddings/blend.ts";
import { download } from "../../core/features/embeddings/hub.ts";
import { passagesOf } from "../../core/features/embeddings/passages.ts";
import { toOnnx } from "../../core/features/embeddings/safetensors.ts";
import { readSegment, toSegments } from "../../core/features/embeddings/segments.ts";
import { settingOf } from "../../core/features/embeddings/setting.ts";
import { parseNote } from "../../core/formats/notes/mod.ts";
import { safetensors } from "../support/tiny_model.ts";

function passages(text) {
  const { title, body, headings, bodyStart } = parseNote("Café.md", text);
  return passagesOf(title, body, headings.map(({ level, text, start }) => [level, text, start - bodyStart]));
}
const texts = (text) => passages(text).map(({ text }) => text);

Deno.test("passages carry their title and heading, however the file was saved", () => {
  const note = "Opens at [[nine]]: https://example.invalid/hours\n\n## Menú\n\nTea.\nCake.\n";
  assert.deepEqual(texts(note), ["Café\nOpens at nine:", "Café: Menú\nTea. Cake."]);
  assert.deepEqual(texts(`\ufeff${note.replaceAll("\n", "\r\n").normalize("NFD")}`), texts(note));
  assert.deepEqual(texts(""), ["Café"]);
});

Deno.test("passages are short, and lose no letter", () => {
  const pieces = fc.array(fc.constantFrom("x", "xxxxxxxxxx".repeat(30), " ", ". ", "。", "\n", "\n\n", "😀"), {
    maxLength: 80,
  });
  fc.assert(
    fc.property(pieces.map((all) => `x${all.join("")}`), (body) => {
      const found = texts(body);
      assert.ok(found.every((text) => text.length < 600 && text.isWellFormed()));
      assert.equal(found.join("").split("x").length, body.split("x").length);
    }),
    { seed: 8 },
  );
  assert.equal(passages("word ".repeat(400_000)).length, 1_000);
});

Deno.test("a segment gives back its vectors, or nothing when a byte has changed", async () => {
  const vectors = ["aa", "bb"].map((byte, n) => ({ key: byte.repeat(16), vector: Int8Array.of(-127, n, 127) }));
  const [{ path, bytes }] = await toSegments("0".repeat(16), vectors.toReversed());
  assert.deepEqual(await readSegment(path, bytes), vectors);
  for (const broken of [bytes.with(-1, 0), bytes.slice(0, -1), bytes.slice(0, 3), bytes.with(7, 255)]) {
    assert.deepEqual(await readSegment(path, broken), []);
  }
});

Deno.test("only identifiers and quotations go without the model", () => {
  for (const query of ["ERR_4412", "getUserId src/main.ts", '"connection pool"', "v2.1.0 ?"]) {
    assert.ok(isLiteral(query), query);
  }
  for (const query of ["car", "follow-up", "why ERR_4412", '"pool" size', "如何使用k8s部署"]) {
    assert.ok(!isLiteral(query), query);
  }
});

Deno.test("a synced setting cannot name a path", () => {
  assert.equal(settingOf({ embedding: { enabled: true, fingerprint: "../../../etc/any" } }).fingerprint, undefined);
  for (const embedding of [undefined, null, "on", {}, { enabled: false, model: "any" }]) {
    assert.equal(settingOf({ embedding }).enabled, false);
  }
});

Deno.test("a download is given only when it is the file that the rule names", async () => {
  const answers = {
    good: () => new Response("weights"),
    moved: () => new Response(null, { status: 302, headers: { location: "good" } }),
    changed: () => new Response("weighty"),
    long: () => new Response("weights and more"),
    short: () => new Response("weigh"),
    gone: () => new Response(null, { status: 404 }),
    loop: () => new Response(null, { status: 302, headers: { location: "loop" } }),
  };
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    ({ url }) => answers[url.split("/").at(-1)](),
  );
  const options = { hub: new URL(`http://127.0.0.1:${server.addr.port}/`), onRequest() {}, onBytes() {} };
  const sha256 = await digest(encode("weights"));
  const get = (path) => download({ repository: "a/b", revision: "c" }, { path, sha256, bytes: 7 }, options);
  for (const path of ["good", "moved"]) assert.deepEqual(await get(path), encode("weights"));
  const reasons = { changed: /SHA-256/, long: /longer/, short: /cut short/, gone: /404/, loop: /redirects/ };
  for (const [path, message] of Object.entries(reasons)) {
    await assert.rejects(get(path), { code: "unavailable", message });
  }
});

Deno.test("the graph made for BERT weights computes what the plain formulas do", async () => {
  const WIDTH = 8;
  const HEAD = 4;
  const INNER = 12;
  let seed = 1;
  const random = () => {
    seed = seed * 48271 % 2147483647;
    return seed / 2 ** 31 - 0.5;
  };
  const tensors = {};
  const weights = (name, ...shape) => {
    const values = Array.from({ length: shape.reduce((a, b) => a * b) }, random);
    tensors[name] = [shape, values];
    return shape.length === 1
      ? values
      : Array.from({ length: shape[0] }, (_, row) => values.slice(row * shape[1], (row + 1) * shape[1]));
  };
  const sum = (values) => values.reduce((a, b) => a + b);
  const dot = (one, other) => sum(one.map((value, at) => value * other[at]));
  const dense = (name, rows, size) => {
    const [matrix, bias] = [weights(`${name}.weight`, size, rows[0].length), weights(`${name}.bias`, size)];
    return rows.map((row) => matrix.map((line, at) => dot(line, row) + bias[at]));
  };
  const normalize = (name, ...parts) => {
    const [gain, bias] = ["weight", "bias"].map((part) => weights(`${name}.LayerNorm.${part}`, WIDTH));
    return parts[0].map((first, token) => {
      const row = first.map((_, at) => sum(parts.map((part) => part[token][at])));
      const centred = row.map((value) => value - sum(row) / WIDTH);
      return centred.map((value, at) => value / Math.sqrt(dot(centred, centred) / WIDTH) * gain[at] + bias[at]);
    });
  };
  const inputs = { input_ids: [3, 1, 4], position_ids: [0, 1, 2], token_type_ids: [0, 0, 0] };
  const embedded = ["word", "position", "token_type"].map((name, at) => {
    const table = weights(`embeddings.${name}_embeddings.weight`, 5, WIDTH);
    return Object.values(inputs)[at].map((id) => table[id]);
  });
  let state = normalize("embeddings", ...embedded);
  for (const layer of ["encoder.layer.0", "encoder.layer.1"]) {
    const [queries, keys, values] = ["query", "key", "value"].map((part) =>
      dense(`${layer}.attention.self.${part}`, state, WIDTH)
    );
    const mixed = queries.map((query) =>
      query.map((_, at) => {
        const head = (row) => row.slice(at - at % HEAD, at - at % HEAD + HEAD);
        const shares = keys.map((key) => Math.exp(dot(head(query), head(key)) / Math.sqrt(HEAD)));
        return dot(shares, values.map((value) => value[at])) / sum(shares);
      })
    );
    state = normalize(`${layer}.attention.output`, dense(`${layer}.attention.output.dense`, mixed, WIDTH), state);
    const gelu = (x) => x / 2 * (1 + Math.tanh(0.7979 * (x + 0.044715 * x ** 3)));
    const inner = dense(`${layer}.intermediate.dense`, state, INNER).map((row) => row.map(gelu));
    state = normalize(`${layer}.output`, dense(`${layer}.output.dense`, inner, WIDTH), state);
  }

  const config = { model_type: "bert", hidden_act: "gelu", num_hidden_layers: 2, num_attention_heads: WIDTH / HEAD };
  env.wasm.numThreads = 1;
  env.wasm.wasmBinary = Deno.readFileSync(new URL(import.meta.resolve("onnxruntime-web/ort-wasm-simd-threaded.wasm")));
  const session = await InferenceSession.create(toOnnx(safetensors(tensors), config).onnx);
  const feeds = Object.entries(inputs).map(([name, ids]) => [name, new Tensor("int64", ids.map(BigInt), [1, 3])]);
  const [{ data }] = Object.values(await session.run(Object.fromEntries(feeds)));
  const worst = Math.max(...state.flat().map((value, at) => Math.abs(value - data[at])));
  assert.ok(worst < 0.01, `off by ${worst}`);
  assert.throws(() => toOnnx(safetensors(tensors), { ...config, model_type: "mpnet" }), /only BERT and static/);
});
