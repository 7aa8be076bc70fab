// @ts-types="@modelcontextprotocol/sdk/server/requestBody"
import { readRequestBody } from "@modelcontextprotocol/sdk/server/requestBody.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import { ErrorCode, isInitializeRequest, isJSONRPCRequest } from "@modelcontextprotocol/sdk/types.js";
import { BoundedMap } from "./service/bounded_map.ts";
import { brainOf, type ServedBrain, type User } from "./service/config.ts";
import { MAX_BODY_BYTES, MINUTE, RETENTION } from "./service/limits.ts";
import { RateLimit } from "./service/rate_limit.ts";
import type { Service } from "./service/service.ts";
import type { SignIns } from "./service/sign_ins.ts";
import { bearerToken, type HttpContext, refusal, tooManyRequests } from "./_context.ts";
import { tooLarge } from "./_guards.ts";
import { RESOURCE_METADATA_PATH } from "./_oauth.ts";
import { Session } from "./_session.ts";

function rpcError(status: number, code: number, message: string): Response {
  return Response.json({ jsonrpc: "2.0", id: null, error: { code, message } }, { status });
}

function unauthorized(context: HttpContext, description: string): Response {
  const path = new URL(context.req.url).pathname.replace(/\/$/, "");
  const metadata = `${context.var.origin}${RESOURCE_METADATA_PATH}${path}`;
  const error = bearerToken(context) ? `, error="invalid_token"` : "";
  const headers = { "WWW-Authenticate": `Bearer resource_metadata="${metadata}"${error}` };
  return refusal(401, "invalid_token", description, headers);
}

function countRequests(body: unknown): number {
  const messages: unknown[] = Array.isArray(body) ? body : [body];
  return messages.filter(isJSONRPCRequest).length;
}

/** `/mcp` and `/mcp/NAME`. Every request proves who is asking; a session's id alone opens nothing. */
export class Endpoint {
  readonly #sessions: BoundedMap<Session>;
  readonly #callLimit: RateLimit;

  constructor(private readonly service: Service, private readonly signIns: SignIns) {
    const { now, config } = service;
    this.#sessions = new BoundedMap(now, {
      ...RETENTION.sessions,
      ownerOf: ({ user }) => user,
      onDrop: (session) => session.close(),
    });
    this.#callLimit = new RateLimit(now, config.limits.callsPerMinute, MINUTE);
  }

  sessions(): Session[] {
    return this.#sessions.values();
  }

  async handle(context: HttpContext): Promise<Response> {
    const signIn = await this.signIns.verify(bearerToken(context) ?? "");
    if (!signIn) return unauthorized(context, "The access token is missing, expired or revoked. Sign in.");
    const { user, brainName } = signIn;
    const brain = brainOf(user, context.req.param("brain"));
    if (!brain) return refusal(404, "not_found", "You have no brain of that name.");
    if (brainName !== undefined && brainOf(user, brainName) !== brain) {
      return unauthorized(context, "This token was given for another brain. Sign in to this one.");
    }
    const request = context.req.raw;
    if (request.method === "DELETE") return await this.#deliver(request, user, brain);
    // The server speaks only in answer to a call, so there is no stream to GET.
    if (request.method !== "POST") return refusal(405, "method_not_allowed", "Use POST.", { Allow: "POST, DELETE" });

    let body: unknown;
    try {
      const read = await readRequestBody(request, MAX_BODY_BYTES.mcp);
      if (read.tooLarge) return tooLarge(MAX_BODY_BYTES.mcp);
      body = JSON.parse(read.text);
    } catch {
      // The body is malformed or was cut off. The parser's message would quote it, so it is not passed on.
      return rpcError(400, ErrorCode.ParseError, "The body is not JSON");
    }
    // Answers and cancellations are free, or a busy client could not finish what it began.
    const waitSeconds = this.#callLimit.take(signIn.id, countRequests(body));
    if (waitSeconds > 0) return tooManyRequests(waitSeconds);
    return await this.#deliver(request, user, brain, body);
  }

  async #deliver(request: Request, user: User, served: ServedBrain, parsedBody?: unknown): Promise<Response> {
    const brain = this.service.brain(served);
    if (isInitializeRequest(parsedBody)) {
      const session = new Session(user, brain, served.name);
      await session.open();
      const response = await session.handleRequest(request, { parsedBody });
      if (session.sessionId) this.#sessions.set(session.sessionId, session);
      return response;
    }
    const id = request.headers.get("mcp-session-id");
    if (!id) return rpcError(400, ErrorCode.InvalidRequest, "Send `initialize` first, and then its Mcp-Session-Id");
    const session = this.#sessions.get(id);
    if (session?.user !== user || session.brain !== brain) {
      return rpcError(404, ErrorCode.InvalidRequest, "The session is unknown or has ended: send `initialize` again");
    }
    // Each use extends the session's life.
    this.#sessions.set(id, session);
    const response = await session.handleRequest(request, { parsedBody });
    if (request.method === "DELETE" && response.ok) this.#sessions.delete(id);
    return response;
  }
}
