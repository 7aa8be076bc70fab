// A provider on loopback that records what it gets, and a brain whose questions go to it.
import { ConsentStore } from "../../core/features/ask/consent.ts";
import { createGate } from "../../core/features/ask/gate.ts";
import askTool from "../../core/operations/ask.ts";
import { perform } from "../../core/operations/runner/perform.ts";
import { Brain } from "../../core/store/brain/brain.ts";
import { lay } from "./machine.ts";

export const QUOTE = "The lighthouse door is painted dark green";
export const NOTES = { "wiki/lighthouse.md": `# Lighthouse\n\n${QUOTE}. The lamp turns twice a minute.\n` };
export const QUESTION = "What colour is the lighthouse door?";

export const claim = (text, quote, label = "P1") => ({ text, citations: [{ label, quote }] });
export const claimsText = (claims = [claim("It is green.", QUOTE)], complete = true) =>
  JSON.stringify({ claims, complete });
export const chatReply = (content = claimsText()) =>
  Response.json({
    choices: [{ finish_reason: "stop", message: { content } }],
    usage: { prompt_tokens: 90, completion_tokens: 9 },
  });

/** Set `reply` to change how it answers. */
export function fakeProvider(reply = () => chatReply()) {
  const provider = { requests: [], reply };
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const text = await request.text();
    const { pathname: path } = new URL(request.url);
    const seen = { path, headers: Object.fromEntries(request.headers), text, body: JSON.parse(text || "null") };
    provider.requests.push(seen);
    return await provider.reply(seen);
  });
  return Object.assign(provider, {
    port: server.addr.port,
    url: `http://127.0.0.1:${server.addr.port}`,
    [Symbol.asyncDispose]: () => server.shutdown(),
  });
}

export const USER = { kind: "user", client: "cli", channel: "cli" };
export const AGENT = { kind: "agent", client: "tester", channel: "cli" };

/** In this process, with the settings folder passed in where the launcher would choose it. */
export async function askingBrain(files = NOTES, { keys = [], policy, ...settings } = {}) {
  const home = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "cabecao-ask-" }));
  const root = `${home}/brain`;
  lay(root, { ".cabecao.json": JSON.stringify({ noteDirs: ["."], llm_policy: policy }), ...files });
  const provider = fakeProvider();
  const store = new ConsentStore(`${home}/config`);
  const consent = {
    on: true,
    provider: "compatible",
    model: "model-of-the-test",
    url: `${provider.url}/v1/chat/completions`,
    per_hour: 1000,
    per_session: 1000,
    timeout_seconds: 60,
    ...settings,
  };
  await store.give(consent, keys);
  const clock = { ahead: 0 };
  const host = { configDir: store.folder, cacheDir: `${home}/cache`, env: {}, launcher: { llm: createGate(store) } };
  const brain = new Brain(root, host, { now: () => new Date(Date.now() + clock.ahead) });
  return {
    home,
    root,
    brain,
    provider,
    store,
    consent,
    clock,
    ask: (question = QUESTION, caller = USER, more = {}) => perform(askTool, { question, ...more }, { brain, caller }),
    prompt: () => provider.requests.at(-1).body.messages[1].content,
    async [Symbol.asyncDispose]() {
      brain.close();
      await provider[Symbol.asyncDispose]();
      Deno.removeSync(home, { recursive: true });
    },
  };
}
