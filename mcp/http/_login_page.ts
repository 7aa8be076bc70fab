import { html, raw } from "hono/html";
import { encode } from "../../core/base/files.ts";
import { oneLine } from "../../core/base/text.ts";
import type { Authorization } from "./_provider.ts";

const STYLE = `
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
main { max-width: 22rem; margin: 10vh auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.5rem }
label, input, button { display: block; width: 100%; box-sizing: border-box; font: inherit }
input, button { margin: .25rem 0 1rem; padding: .6rem; border: 1px solid GrayText; border-radius: .4rem }
button { margin-top: 1.5rem; border: 0; background: #2457c5; color: white; font-weight: 600; cursor: pointer }
[role=alert] { padding: .6rem; border-left: 4px solid #d33; background: #d332 }
`;

const MAX_APP_NAME_LENGTH = 80;

type Markup = ReturnType<typeof html>;

async function page(status: number, content: Markup): Promise<Response> {
  const styleHash = new Uint8Array(await crypto.subtle.digest("SHA-256", encode(STYLE))).toBase64();
  const text = await html`
    <!DOCTYPE html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <title>Sign in to cabecao</title>
        ${raw(`<style>${STYLE}</style>`)}
      </head>
      <body>
        <main>
          <h1>Sign in to cabecao</h1>
          ${content}
        </main>
      </body>
    </html>
  `;
  const headers = {
    "Content-Type": "text/html; charset=utf-8",
    // No form-action: browsers apply it to each redirect after the login, and clients redirect on to their apps.
    "Content-Security-Policy":
      `default-src 'none'; style-src 'sha256-${styleHash}'; base-uri 'none'; frame-ancestors 'none'`,
    "X-Frame-Options": "DENY",
    // With no-referrer, the form would be sent with `Origin: null`.
    "Referrer-Policy": "same-origin",
  };
  return new Response(text.toString().trim(), { status, headers });
}

export function loginPage(
  { client, redirectUri }: Authorization,
  csrfToken: string,
  { status, alert }: { status: number; alert?: string } = { status: 200 },
): Promise<Response> {
  const visibleName = client.client_name?.replace(/\p{Cf}/gu, "") ?? "";
  const name = oneLine(visibleName, MAX_APP_NAME_LENGTH) || "An app with no name";
  const { protocol, host } = new URL(redirectUri);
  return page(
    status,
    html`
      <p><strong><bdi>${name}</bdi></strong> asks to use your notes.</p>
      <p>
        The app chose that name itself. Go on only if you have just connected it, and expect to return to
        <strong>${protocol}//${host}</strong>.
      </p>
      ${alert && html`<p role="alert">${alert}</p>`}
      <form method="post" action="/login">
        <input type="hidden" name="csrf_token" value="${csrfToken}">
        <label for="username">Name</label>
        <input id="username" name="username" type="text" autocomplete="username" autocapitalize="none" required autofocus>
        <label for="password">Password</label>
        <input id="password" name="password" type="password" autocomplete="current-password" required>
        <button type="submit">Sign in and allow</button>
      </form>
    `,
  );
}

export function expiredPage(): Promise<Response> {
  return page(403, html`<p role="alert">This page has expired or was used. Go back to your app and connect again.</p>`);
}
