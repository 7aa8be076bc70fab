// The frame of every page that a person sees. A page runs no script and loads nothing.
import { html, raw } from "hono/html";
import { encode } from "../../core/base/files.ts";

const STYLE = `
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
main { max-width: 24rem; margin: min(8vh, 4vw) auto; padding: 0 .5rem; overflow-wrap: anywhere }
h1 { font-size: 1.5rem }
ul { padding-left: 1.25rem }
small { display: block; margin: 1rem 0 }
label, input, button { display: block; width: 100%; box-sizing: border-box; font: inherit }
input, button { margin: .25rem 0 .75rem; padding: .6rem; border: 1px solid GrayText; border-radius: .4rem }
button { background: none; color: inherit; font-weight: 600; cursor: pointer }
button:first-of-type { margin-top: 1.25rem; border-color: #2457c5; background: #2457c5; color: white }
[role=alert] { padding: .6rem; border-left: 4px solid #d33; background: #d332 }
`;

export type Markup = ReturnType<typeof html>;

export async function page(status: number, title: string, content: Markup): Promise<Response> {
  const styleHash = new Uint8Array(await crypto.subtle.digest("SHA-256", encode(STYLE))).toBase64();
  const text = await html`
    <!DOCTYPE html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <title>${title}</title>
        ${raw(`<style>${STYLE}</style>`)}
      </head>
      <body>
        <main>
          <h1>${title}</h1>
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

/** Says what happened, and what to do about it. */
export function noticePage(status: number, title: string, advice: string): Promise<Response> {
  return page(status, title, html`<p>${advice}</p>`);
}
