// @ts-types="@modelcontextprotocol/sdk/server"
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
// @ts-types="@modelcontextprotocol/sdk/shared/transport"
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import {
  ErrorCode,
  type JSONRPCMessage,
  JSONRPCMessageSchema,
  type RequestId,
} from "@modelcontextprotocol/sdk/types.js";
import { encode, writeAll } from "../core/base/files.ts";

/** Room for the largest write, with every character escaped, and for one well past it to be refused in words. */
const MAX_LINE = 64 * 1024 * 1024;

/** Each line of stdin, or undefined for one that is too long to hold. */
async function* inputLines(): AsyncGenerator<string | undefined> {
  const [buffer, decoder] = [new Uint8Array(64 * 1024), new TextDecoder()];
  let line: string | undefined = "";
  for (let count; (count = await Deno.stdin.read(buffer)) !== null;) {
    const pieces = decoder.decode(buffer.subarray(0, count), { stream: true }).split("\n");
    for (const [at, piece] of pieces.entries()) {
      if (line !== undefined) line = line.length > MAX_LINE ? undefined : line + piece;
      if (at === pieces.length - 1) break;
      yield line;
      line = "";
    }
  }
  yield line;
}

/** The SDK's own stdio transport loads `node:process`, which would add a tenth to the server's start-up. */
class StdioTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  /** The client's requests in hand, and ours that wait for its answer. */
  readonly #serving = new Set<RequestId>();
  readonly #asked = new Set<RequestId>();
  #idle?: () => void;

  async start(): Promise<void> {}

  close(): Promise<void> {
    this.onclose?.();
    return Promise.resolve();
  }

  send(message: JSONRPCMessage): Promise<void> {
    this.#write(message);
    if (!("id" in message) || message.id === undefined) return Promise.resolve();
    if ("method" in message) this.#asked.add(message.id);
    else this.#serving.delete(message.id);
    if (this.#idle) this.#windDown();
    return Promise.resolve();
  }

  #write(message: object): void {
    try {
      writeAll(Deno.stdout, encode(JSON.stringify(message) + "\n"));
    } catch {
      // The client is gone. Its end of stdin closes too, and that ends the server.
    }
  }

  #receive(line: string | undefined): void {
    let value: { id?: RequestId } | null;
    try {
      value = JSON.parse(line ?? "");
    } catch {
      const message = line === undefined ? "too_large: the message is over 64 MB" : "The line is not JSON";
      return this.#write({ jsonrpc: "2.0", id: null, error: { code: ErrorCode.ParseError, message } });
    }
    const { data: message } = JSONRPCMessageSchema.safeParse(value);
    if (!message) {
      const error = { code: ErrorCode.InvalidRequest, message: "Not a JSON-RPC 2.0 message" };
      return this.#write({ jsonrpc: "2.0", id: value?.id ?? null, error });
    }
    if (!("method" in message)) this.#asked.delete(message.id!);
    else if ("id" in message) this.#serving.add(message.id);
    // The SDK sends no reply to a cancelled request.
    else if (message.method === "notifications/cancelled") this.#serving.delete(message.params?.requestId as RequestId);
    // Some clients send null where they have no arguments.
    if ("method" in message && message.params?.arguments === null) delete message.params.arguments;
    this.onmessage?.(message);
  }

  /** Nobody is left to answer a question, so each gets an error; then only the work in hand remains. */
  #windDown(): void {
    const error = { code: ErrorCode.ConnectionClosed, message: "The client has gone" };
    for (const id of this.#asked) queueMicrotask(() => this.onmessage?.({ jsonrpc: "2.0", id, error }));
    this.#asked.clear();
    if (this.#serving.size === 0) this.#idle?.();
  }

  /** Returns once stdin has closed and every request has its reply. */
  async run(): Promise<void> {
    for await (const line of inputLines()) if (line?.trim() !== "") this.#receive(line);
    await new Promise<void>((resolve) => {
      this.#idle = resolve;
      this.#windDown();
    });
  }
}

export async function serveStdio(server: Server): Promise<void> {
  const transport = new StdioTransport();
  await server.connect(transport);
  await transport.run();
  await server.close();
}
