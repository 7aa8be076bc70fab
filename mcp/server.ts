// @ts-types="@modelcontextprotocol/sdk/server"
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import {
  CallToolRequestSchema,
  ErrorCode,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  McpError,
  ReadResourceRequestSchema,
  type RequestId,
} from "@modelcontextprotocol/sdk/types.js";
import type { Brain } from "../core/store/brain/brain.ts";
import { type Answer, type Caller, Connection, type Project, type Question } from "../core/change/caller.ts";
import { agentNamed } from "../core/change/identity.ts";
import { TOKEN_LIFE_MS } from "../core/change/policy/confirm_tokens.ts";
import { toProblem } from "../core/base/problem.ts";
import { VERSION } from "../core/base/version.ts";
import { warn } from "../core/base/warn.ts";
import { INSTRUCTIONS, PROMPTS } from "./guidance.ts";
import { readResource, RESOURCES, TEMPLATES } from "./resources.ts";
import { callTool, listTools } from "./tools.ts";
import type { Context } from "../core/change/context.ts";
import { ClientRoots } from "./roots.ts";

export interface ServerOptions
  extends Pick<Caller, "ceilings" | "jobLimits" | "remoteUser" | "defaultFormat" | "defaultScope"> {
  /** Gives the project of the folders that the client names as its roots, or with none, of the server's own folder. */
  locateProject?(roots: string[]): Promise<Project | undefined>;
  /** Overrides the name that the client gives itself. */
  client?: string;
}

const RESOURCE_NOT_FOUND = -32002;

/** Asks the user, through the client, to confirm a call. */
async function elicit(
  server: Server,
  { summary, reasons }: Question,
  request: { requestId: RequestId; signal: AbortSignal },
): Promise<Answer> {
  const message = `An agent asks to do something that ${reasons.join("; ")}.\n\n${summary}`;
  try {
    const { action } = await server.elicitInput(
      { message, requestedSchema: { type: "object", properties: {} } },
      { timeout: TOKEN_LIFE_MS, relatedRequestId: request.requestId, signal: request.signal },
    );
    return action;
  } catch (error) {
    // No answer is no consent: the call falls back to a token. A client may time out, refuse, cancel or go away.
    const isExpected = error instanceof McpError || request.signal.aborted;
    if (!isExpected) warn("The client could not ask the user to confirm", error);
    return "cancel";
  }
}

/** The server for one connection, on any transport. Its caller is always an agent. */
export function createServer(brain: Brain, { client, locateProject, ...limits }: ServerOptions = {}): Server {
  const server = new Server({ name: "cabecao", version: VERSION }, {
    capabilities: { tools: {}, resources: {}, prompts: {} },
    instructions: INSTRUCTIONS,
  });
  const connection = new Connection();
  const roots = new ClientRoots(server);
  const findProject = locateProject && (async () => await locateProject(await roots.folders()));
  const context = (ask?: Caller["ask"]): Context => ({
    brain,
    caller: {
      ...agentNamed(client ?? server.getClientVersion()?.name ?? ""),
      ...limits,
      channel: "mcp",
      connection,
      ask,
      findProject,
    },
  });

  server.setRequestHandler(ListToolsRequestSchema, async () => ({ tools: await listTools(context()) }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, request) => {
    const ask = (question: Question): Promise<Answer> => elicit(server, question, request);
    const canAsk = server.getClientCapabilities()?.elicitation !== undefined;
    return callTool(params.name, params.arguments ?? {}, context(canAsk ? ask : undefined));
  });
  server.setRequestHandler(ListResourcesRequestSchema, () => ({ resources: RESOURCES }));
  server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: TEMPLATES }));
  server.setRequestHandler(ReadResourceRequestSchema, async ({ params }) => {
    try {
      return { contents: [await readResource(params.uri, context())] };
    } catch (error) {
      const problem = toProblem(error);
      const code = problem.code === "not_found" ? RESOURCE_NOT_FOUND : ErrorCode.InvalidParams;
      throw new McpError(code, `${problem.code}: ${problem.message}`, problem.toJSON());
    }
  });
  server.setRequestHandler(
    ListPromptsRequestSchema,
    () => ({ prompts: PROMPTS.map(({ text: _text, ...prompt }) => prompt) }),
  );
  server.setRequestHandler(GetPromptRequestSchema, ({ params }) => {
    const prompt = PROMPTS.find(({ name }) => name === params.name);
    if (!prompt) throw new McpError(ErrorCode.InvalidParams, "There is no such prompt.");
    const content = { type: "text", text: prompt.text(params.arguments ?? {}) } as const;
    return { description: prompt.description, messages: [{ role: "user", content }] };
  });
  return server;
}
