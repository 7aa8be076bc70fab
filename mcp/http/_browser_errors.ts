// Programs get their refusals as JSON. A person who lands on one in a browser gets a page that says what to do.
import type { MiddlewareHandler } from "hono";
import { isMapping } from "../../core/base/json.ts";
import type { HttpContext, HttpEnv } from "./_context.ts";
import { noticePage } from "./_page.ts";

const START_AGAIN = "Go back to your app and connect again.";
const ADD_AGAIN = "In your app, remove this server and add it again.";
const FOR_APPS = "Add it to your app as an MCP server, with /mcp after the server's name. " +
  "The app will bring you back here to sign in.";

/** Some HTTP libraries accept HTML by default, so a POST counts only when it is the login form's. */
function isFromBrowser({ req }: HttpContext): boolean {
  const isPageRequest = req.method === "GET" || req.path === "/login";
  return isPageRequest && Boolean(req.header("accept")?.includes("text/html"));
}

function explain(path: string, error: unknown, description: string): { title: string; advice: string } {
  if (error === "too_many_requests") return { title: "Please wait a little", advice: description };
  if (error === "foreign_host") return { title: "This address is not the server's", advice: description };
  if (error === "server_error") return { title: "The server failed", advice: `Try again. ${START_AGAIN}` };
  if (error === "invalid_client") return { title: "This server does not know your app", advice: ADD_AGAIN };
  if (path === "/authorize") {
    return { title: "This sign-in link is not valid", advice: `${START_AGAIN} If that leads here too: ${ADD_AGAIN}` };
  }
  if (path === "/login") return { title: "This sign-in cannot go on", advice: START_AGAIN };
  if (path === "/metrics") return { title: "No metrics for a browser", advice: description };
  return { title: "This server is for apps", advice: FOR_APPS };
}

export function explainToBrowsers(): MiddlewareHandler<HttpEnv> {
  return async (context, next) => {
    await next();
    const { status, headers } = context.res;
    if (status < 400 || !isFromBrowser(context) || !headers.get("content-type")?.includes("json")) return;
    const body: unknown = await context.res.json();
    const { error, error_description } = isMapping(body) ? body : {};
    const { title, advice } = explain(context.req.path, error, String(error_description));
    // Hono carries the refusal's other headers over, such as Retry-After.
    context.res = await noticePage(status, title, advice);
  };
}
