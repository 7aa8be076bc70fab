import { html } from "hono/html";
import { oneLine } from "../../core/base/text.ts";
import type { User } from "./service/config.ts";
import { type Markup, page } from "./_page.ts";
import type { Authorization } from "./_provider.ts";

const MAX_NAME_LENGTH = 80;

export interface LoginView {
  authorization: Authorization;
  csrfToken: string;
  users: User[];
  /** After an attempt that failed. `name` is what was typed. */
  failure?: { status: number; alert: string; name: string };
}

/** A name that the app chose, with nothing in it that could rearrange the text around it. */
function plainName(name = ""): string {
  return oneLine(name.replace(/\p{Cf}/gu, ""), MAX_NAME_LENGTH);
}

/** Nobody has signed in yet, so this names no brain but the one that the app itself asked for. */
function abilities({ brainName }: Authorization, users: User[]): Markup {
  const where = brainName === undefined
    ? "all your brains on this server"
    : html`your brain <strong><bdi>${plainName(brainName)}</bdi></strong>`;
  const exception = users.some((user) => user.readOnly) ? ", unless your account is read-only" : "";
  const changing = users.every((user) => user.readOnly)
    ? html`<strong>Change</strong> nothing: your account is read-only.`
    : html`<strong>Change</strong>, add, move and forget notes there${exception}. Each change can be undone.`;
  return html`
    <ul>
      <li><strong>Read</strong> the notes and their history in ${where}: private ones too, but none that you have hidden.</li>
      <li>${changing}</li>
    </ul>
  `;
}

export function loginPage({ authorization, csrfToken, users, failure }: LoginView): Promise<Response> {
  const appName = plainName(authorization.client.name) || "An app with no name";
  const { protocol, host } = new URL(authorization.redirectUri);
  const typedName = failure?.name ?? "";
  // Enter presses a form's first button, so the one that allows comes first.
  const content = html`
    <p><strong><bdi>${appName}</bdi></strong> asks to use your notes. It will be able to:</p>
    ${abilities(authorization, users)}
    <small>
      The app chose its name itself. Go on only if you have just connected it, and expect to return to
      <strong>${protocol}//${host}</strong>.
    </small>
    ${failure && html`<p role="alert">${failure.alert}</p>`}
    <form method="post" action="/login">
      <input type="hidden" name="csrf_token" value="${csrfToken}">
      <input type="hidden" name="showing" value="${crypto.randomUUID()}">
      <label for="username">Name</label>
      <input id="username" name="username" type="text" value="${typedName}" autocomplete="username"
        autocapitalize="none" required ${typedName ? "" : "autofocus"}>
      <label for="password">Password</label>
      <input id="password" name="password" type="password" autocomplete="current-password" required
        ${typedName ? "autofocus" : ""}>
      <button type="submit">Sign in and allow</button>
      <button type="submit" name="decision" value="deny" formnovalidate>Deny</button>
    </form>
  `;
  return page(failure?.status ?? 200, "Sign in to cabecao", content);
}
