// An MCP client that never changes, as a program written against a release does not. The SDK's moves with the product.
import { type Json, type JsonObject, listAt, parseObject, textAt } from "./json.ts";
import { linesOf, type Machine } from "./machine.ts";

export class McpClient implements AsyncDisposable {
  readonly #server: Deno.ChildProcess;
  readonly #stdin: WritableStreamDefaultWriter<Uint8Array>;
  readonly #lines: AsyncGenerator<string, void>;
  readonly #stderr: Promise<string>;
  #lastId = 0;

  private constructor(machine: Machine) {
    this.#server = machine.spawn(machine.executable, ["mcp"]);
    this.#stdin = this.#server.stdin.getWriter();
    this.#lines = linesOf(this.#server.stdout);
    this.#stderr = new Response(this.#server.stderr).text();
  }

  static async connect(machine: Machine): Promise<McpClient> {
    const client = new McpClient(machine);
    const clientInfo = { name: "assistant", version: "1" };
    await client.request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
    await client.#send({ method: "notifications/initialized" });
    return client;
  }

  #send(message: JsonObject): Promise<void> {
    return this.#stdin.write(new TextEncoder().encode(JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n"));
  }

  /** One request at a time. */
  async request(method: string, params: JsonObject = {}): Promise<Json> {
    const id = ++this.#lastId;
    await this.#send({ id, method, params });
    for (;;) {
      const line = await this.#lines.next();
      if (line.done) throw new Error(`The server ended during ${method}: ${await this.#stderr}`);
      const message = parseObject(line.value);
      if (message.id !== id) continue;
      if (message.error) throw new Error(`${method} failed: ${JSON.stringify(message.error)}`);
      return message.result;
    }
  }

  /** The tool's JSON, which holds `error` on a refusal. */
  async call(name: string, input: JsonObject): Promise<JsonObject> {
    return toolReplyOf(await this.request("tools/call", { name, arguments: input }));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#stdin.close();
    await Array.fromAsync(this.#lines);
    await this.#stderr;
    await this.#server.status;
  }
}

export function toolReplyOf(result: Json): JsonObject {
  return parseObject(textAt(listAt(result, "content")[0], "text"));
}
