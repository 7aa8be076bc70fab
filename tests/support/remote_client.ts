// The official MCP client, signing in to `serve` as an app and its user would. The bench uses it too.
// @ts-types="@modelcontextprotocol/sdk/client/auth"
import { type OAuthClientProvider, UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
// @ts-types="@modelcontextprotocol/sdk/client"
import { Client, type ClientOptions } from "@modelcontextprotocol/sdk/client/index.js";
// @ts-types="@modelcontextprotocol/sdk/client/streamableHttp"
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
// @ts-types="@modelcontextprotocol/sdk/shared/auth"
import type { OAuthClientInformationMixed, OAuthTokens } from "@modelcontextprotocol/sdk/shared/auth.js";
import assert from "node:assert/strict";

/** Never visited: redirects to it are read, not followed. */
export const CALLBACK = "http://127.0.0.1:9/callback";

/** Opens the login page, and gives a function that sends its form. */
export async function openLogin(
  url: URL | string,
): Promise<(username: string, password: string, headers?: HeadersInit) => Promise<Response>> {
  const page = await (await fetch(url, { redirect: "manual" })).text();
  const [, csrf_token] = page.match(/name="csrf_token" value="(\w+)"/) ?? assert.fail(`No login form in: ${page}`);
  return async (username, password, headers) => {
    const body = new URLSearchParams({ csrf_token, username, password });
    const response = await fetch(new URL("/login", url), { method: "POST", body, headers, redirect: "manual" });
    return new Response(await response.text(), response);
  };
}

export function codeIn(redirect: Response): string {
  assert.equal(redirect.status, 303);
  return new URL(redirect.headers.get("location")!).searchParams.get("code")!;
}

/** Goes through discovery, registration, the login page and PKCE, and connects. */
export async function signInAndConnect(
  url: string,
  [name, password]: [string, string],
  options: ClientOptions & { fetch?: typeof fetch } = {},
): Promise<{ client: Client; transport: StreamableHTTPClientTransport }> {
  const kept: { client?: OAuthClientInformationMixed; tokens?: OAuthTokens; verifier?: string; code?: string } = {};
  const authProvider: OAuthClientProvider = {
    redirectUrl: CALLBACK,
    clientMetadata: { client_name: "Tester", redirect_uris: [CALLBACK], token_endpoint_auth_method: "none" },
    clientInformation: () => kept.client,
    saveClientInformation: (client) => {
      kept.client = client;
    },
    tokens: () => kept.tokens,
    saveTokens: (tokens) => {
      kept.tokens = tokens;
    },
    codeVerifier: () => kept.verifier!,
    saveCodeVerifier: (verifier) => {
      kept.verifier = verifier;
    },
    redirectToAuthorization: async (page) => {
      const submit = await openLogin(page);
      kept.code = codeIn(await submit(name, password));
    },
  };
  const [first, transport] = [1, 2].map(() =>
    new StreamableHTTPClientTransport(new URL(url), { authProvider, fetch: options.fetch })
  );
  const info = { name: "tester", version: "1" };
  await assert.rejects(new Client(info).connect(first), UnauthorizedError);
  await first.finishAuth(kept.code!);
  const client = new Client(info, options);
  await client.connect(transport);
  return { client, transport };
}

/** The tool's JSON, which holds `error` on a refusal. */
export async function callTool(
  client: Client,
  name: string,
  input: Record<string, unknown> = {},
): Promise<Record<string, unknown>> {
  const { content } = await client.callTool({ name, arguments: input }, undefined, { timeout: 300_000 });
  return JSON.parse((content as { text: string }[])[0].text);
}
