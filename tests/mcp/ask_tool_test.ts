import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import assert from "node:assert/strict";
import { createServer } from "../../mcp/server.ts";
import { askingBrain, QUESTION } from "../support/ask.ts";

Deno.test("the ask tool is listed while a provider is on, and never for a remote client", async () => {
  await using it = await askingBrain();
  const connect = async (options) => {
    const [near, far] = InMemoryTransport.createLinkedPair();
    const client = new Client({ name: "tester", version: "1" });
    await Promise.all([createServer(it.brain, options).connect(far), client.connect(near)]);
    return async () => {
      const tool = (await client.listTools()).tools.find(({ name }) => name === "ask");
      assert.ok(JSON.stringify(tool ?? "").length < 500);
      const { content } = await client.callTool({ name: "ask", arguments: { question: QUESTION } });
      if (options?.remoteUser) assert.doesNotMatch(content[0].text, /llm on/);
      return [tool !== undefined, JSON.parse(content[0].text).status];
    };
  };
  const local = await connect();
  const remote = await connect({ remoteUser: "guest" });
  assert.deepEqual([await local(), await remote()], [[true, "answered"], [false, "unavailable"]]);
  await it.store.turnOff();
  assert.deepEqual([await local(), it.provider.requests.length], [[false, "unavailable"], 1]);
});
