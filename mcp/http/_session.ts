// @ts-types="@modelcontextprotocol/sdk/server/webStandardStreamableHttp"
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import type { CallToolResult, JSONRPCMessage, RequestId } from "@modelcontextprotocol/sdk/types.js";
import type { Brain } from "../../core/store/brain/brain.ts";
import { concealMachine } from "./service/conceal.ts";
import type { User } from "./service/config.ts";
import { createServer } from "../server.ts";
import { cancelledRequest, dropNullArguments } from "../messages.ts";

/** Tools whose results describe the machine. In the others, a path is part of a note, and must reach the client as it is. */
const MACHINE_INFO_TOOLS = ["status", "sync"];

/** One MCP connection, which belongs to one user and one brain. */
export class Session extends WebStandardStreamableHTTPServerTransport {
  /** The calls of those tools that have no reply yet. */
  readonly #toConceal = new Set<RequestId | undefined>();

  constructor(readonly user: User, readonly brain: Brain, private readonly brainName: string) {
    super({ sessionIdGenerator: () => crypto.randomUUID() });
  }

  async open(): Promise<void> {
    const { name, readOnly } = this.user;
    const server = createServer(this.brain, { remoteUser: name, ceilings: readOnly ? ["read-only"] : [] });
    await server.connect(this);
    const deliver = this.onmessage;
    this.onmessage = (message, extra): void => {
      if ("method" in message) this.#prepare(message);
      deliver?.(message, extra);
    };
  }

  override async send(message: JSONRPCMessage, options?: { relatedRequestId?: RequestId }): Promise<void> {
    const conceal = (json: string): Promise<string> => concealMachine(json, this.brain, this.brainName);
    const isMachineInfo = !("method" in message) && this.#toConceal.delete(message.id);
    if ("error" in message) {
      const concealed = await conceal(JSON.stringify(message.error));
      message.error = JSON.parse(concealed);
    }
    if ("result" in message && (isMachineInfo || message.result.isError)) {
      for (const part of (message.result as CallToolResult).content) {
        if (part.type === "text") part.text = await conceal(part.text);
      }
    }
    await super.send(message, options);
  }

  #prepare({ id, method, params }: { id?: RequestId; method: string; params?: Record<string, unknown> }): void {
    dropNullArguments(params);
    if (method === "tools/call" && MACHINE_INFO_TOOLS.some((tool) => tool === params?.name)) this.#toConceal.add(id);
    // A cancelled request gets no reply, so nothing else would end its stream.
    const cancelled = cancelledRequest(method, params);
    if (cancelled !== undefined) this.closeSSEStream(cancelled);
  }
}
