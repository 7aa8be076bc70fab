// Makes calls, and keeps the form of each reply under a name. Later releases are compared by that name, so it stays.
import { type Contract, type Contracts, equals, fieldsOf } from "./contract.ts";
import { type JsonObject, valueAt } from "./json.ts";
import type { Machine, Reply } from "./machine.ts";
import { type McpClient, toolReplyOf } from "./mcp_client.ts";

/** Programs branch on these fields, so their values are promised as well as their types. */
const CODES = ["ok", "command", "error.code", "status", "decision", "data.status", "data.decision"];

function contractOf(reply: JsonObject): Contract {
  const codes = CODES.flatMap((path) => {
    const value = valueAt(reply, path);
    return value === undefined ? [] : [equals(path, value)];
  });
  return [...codes, ...fieldsOf(reply)];
}

/** A name is a command or a tool, then a comma and the case, if it has several. A case that says "refused" may fail. */
export class Recorder {
  readonly toolReplies: Contracts = {};
  readonly commandReplies: Contracts = {};

  constructor(readonly machine: Machine) {}

  async tool(client: McpClient, name: string, input: JsonObject = {}): Promise<JsonObject> {
    const result = await client.request("tools/call", { name: name.split(",")[0], arguments: input });
    const reply = toolReplyOf(result);
    const isError = equals("isError", valueAt(result, "isError") ?? false);
    keep(this.toolReplies, name, reply, isError);
    return reply;
  }

  async agent(name: string, args: string[] = [], input?: string): Promise<JsonObject> {
    return this.#keepCommand(name, await this.machine.asAgent([...wordsOf(name), ...args], input));
  }

  async user(name: string, args: string[] = [], keys?: string): Promise<JsonObject> {
    return this.#keepCommand(name, await this.machine.asUser([...wordsOf(name), ...args], keys));
  }

  #keepCommand(name: string, { code, json }: Reply): JsonObject {
    keep(this.commandReplies, name, json, equals("exit code", code));
    return json;
  }
}

const wordsOf = (name: string): string[] => name.split(",")[0].split(" ");

function keep(contracts: Contracts, name: string, reply: JsonObject, ending: string): void {
  if (name in contracts) throw new Error(`Two calls are named "${name}".`);
  if (reply.error && !name.includes("refused")) throw new Error(`"${name}" failed: ${JSON.stringify(reply.error)}`);
  contracts[name] = [ending, ...contractOf(reply)];
}
