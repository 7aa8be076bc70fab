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
import { warn } from "../core/base/warn.ts";
import { cancelledRequest, dropNullArguments } from "./messages.ts";

/** Room for the largest write, with every character escaped, and for one well past it to be refused in words. */
const MAX_LINE_LENGTH = 64 * 1024 * 1024;
const READ_BUFFER_BYTES = 64 * 1024;

/** Each line of stdin, or undefined for one that is too long to hold. */
async function* inputLines(): AsyncGenerator<string | undefined> {
  const buffer = new Uint8Array(READ_BUFFER_BYTES);
  const decoder = new TextDecoder();
  let line: string | undefined = "";
  while (true) {
    const count = await Deno.stdin.read(buffer);
    if (count === null) break;
    const pieces = decoder.decode(buffer.subarray(0, count), { stream: true }).split("\n");
    for (const [at, piece] of pieces.entries()) {
      if (line !== undefined) line = line.length > MAX_LINE_LENGTH ? undefined : line + piece;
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
  /** The client's requests that have no reply yet. */
  readonly #incoming = new Set<RequestId>();
  /** Our requests that wait for the client's answer. */
  readonly #outgoing = new Set<RequestId>();
  /** Set once stdin has closed. */
  #onIdle?: () => void;

  async start(): Promise<void> {}

  close(): Promise<void> {
    this.onclose?.();
    return Promise.resolve();
  }

  send(message: JSONRPCMessage): Promise<void> {
    this.#write(message);
    if (!("id" in message) || message.id === undefined) return Promise.resolve();
    if ("method" in message) this.#outgoing.add(message.id);
    else this.#incoming.delete(message.id);
    if (this.#onIdle) this.#windDown();
    return Promise.resolve();
  }

  #write(message: object): void {
    try {
      writeAll(Deno.stdout, encode(JSON.stringify(message) + "\n"));
    } catch (error) {
      // A broken pipe means that the client is gone. Its end of stdin closes too, and that ends the server.
      if (!(error instanceof Deno.errors.BrokenPipe)) warn("A message could not be sent to the client", error);
    }
  }

  #receive(line: string | undefined): void {
    let value: { id?: RequestId } | null;
    try {
      value = JSON.parse(line ?? "");
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      const message = line === undefined ? "too_large: the message is over 64 MB" : "The line is not JSON";
      return this.#write({ jsonrpc: "2.0", id: null, error: { code: ErrorCode.ParseError, message } });
    }
    const { data: message } = JSONRPCMessageSchema.safeParse(value);
    if (!message) {
      const error = { code: ErrorCode.InvalidRequest, message: "Not a JSON-RPC 2.0 message" };
      return this.#write({ jsonrpc: "2.0", id: value?.id ?? null, error });
    }
    this.#track(message);
    if ("method" in message) dropNullArguments(message.params);
    this.onmessage?.(message);
  }

  /** Updates the two sets of open requests for a message from the client. */
  #track(message: JSONRPCMessage): void {
    if (!("method" in message)) {
      if (message.id !== undefined) this.#outgoing.delete(message.id);
    } else if ("id" in message) {
      this.#incoming.add(message.id);
    } else {
      // The SDK sends no reply to a cancelled request.
      const cancelled = cancelledRequest(message.method, message.params);
      if (cancelled !== undefined) this.#incoming.delete(cancelled);
    }
  }

  /** Nobody is left to answer a question, so each gets an error; then only the work in progress remains. */
  #windDown(): void {
    const error = { code: ErrorCode.ConnectionClosed, message: "The client has gone" };
    for (const id of this.#outgoing) queueMicrotask(() => this.onmessage?.({ jsonrpc: "2.0", id, error }));
    this.#outgoing.clear();
    if (this.#incoming.size === 0) this.#onIdle?.();
  }

  /** Returns once stdin has closed and every request has its reply. */
  async run(): Promise<void> {
    for await (const line of inputLines()) {
      if (line?.trim() !== "") this.#receive(line);
    }
    await new Promise<void>((resolve) => {
      this.#onIdle = resolve;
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
