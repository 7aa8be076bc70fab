// What a person meets when signing in, and what outlives a restart. tests/e2e/login_page_test.ts has the browser.
import assert from "node:assert/strict";
import { snapshot } from "../support/machine.ts";
import { codeIn, openLogin } from "../support/remote_client.ts";
import {
  ANA,
  household,
  registerApp,
  send,
  serveExecutable,
  serveInProcess,
  statusWith,
  USERS,
} from "../support/serve.ts";

const BROWSER = { accept: "text/html,*/*;q=0.8" };

async function formOf(url) {
  const [, csrf_token] = (await send(url)).text.match(/name="csrf_token" value="(\w+)"/);
  return (fields) => send(new URL("/login", url), { form: { csrf_token, ...fields } });
}

Deno.test("answering the login page", async (t) => {
  await using machine = household();
  await using server = serveInProcess(machine);
  const app = await registerApp(server.origin);
  const [username, password] = ANA;

  await t.step("a second click needs the password too, and is refused once the app has signed in", async () => {
    const submit = await openLogin(app.page());
    await submit(...ANA);
    assert.equal((await submit(username, "wrong")).status, 401);
    const { json } = await app.redeem(codeIn(await submit(...ANA)));
    assert.match(await (await submit(...ANA)).text(), /signed in already/);
    assert.equal(await statusWith(server.origin, json.access_token), 200);
  });

  await t.step("Deny tells the app, and nothing from that page works afterwards", async () => {
    const submit = await formOf(app.page({ state: "s" }));
    const code = codeIn(await submit({ username, password }));
    for (const _click of [1, 2]) {
      const { searchParams } = new URL((await submit({ decision: "deny" })).headers.get("location"));
      assert.deepEqual(Object.fromEntries(searchParams), { error: "access_denied", state: "s", iss: server.origin });
    }
    assert.equal((await submit({ username, password })).status, 403);
    assert.equal((await app.redeem(code)).status, 400);
  });

  await t.step("a name that is shown again stays text, and the password is not shown", async () => {
    const submit = await formOf(app.page());
    const { text } = await submit({ username: `"><img>`, password: "marker" });
    assert.match(text, /value="&quot;&gt;&lt;img&gt;"/);
    assert.doesNotMatch(text, /<img|marker/);
  });

  await t.step("a browser's page keeps the refusal's status and headers, and a program still gets JSON", async () => {
    const { status, headers, text } = await send(`${server.origin}/mcp`, { headers: BROWSER });
    assert.deepEqual([status, headers.get("content-type")], [401, "text/html; charset=utf-8"]);
    assert.match(headers.get("www-authenticate"), /^Bearer/);
    assert.match(text, /Add it to your app/);
    assert.equal((await send(app.page({ client_id: "unknown" }))).json.error, "invalid_client");
    const token = await send(`${server.origin}/token`, { form: { client_id: "unknown" }, headers: BROWSER });
    assert.equal(token.json.error, "invalid_client");
  });
});

Deno.test("the page promises no changes where every account is read-only, and a token lasts as set", async () => {
  await using machine = household();
  await using server = serveInProcess(machine, { users: [{ ...USERS[0], read_only: true }], token_lifetime: "45m" });
  const app = await registerApp(server.origin);
  assert.match((await send(app.page())).text, /Change<\/strong> nothing/);
  const { access_token, expires_in } = await app.signIn(ANA);
  assert.equal(expires_in, 45 * 60);
  server.wait(expires_in - 1);
  assert.equal(await statusWith(server.origin, access_token), 200);
  server.wait(1);
  assert.equal(await statusWith(server.origin, access_token), 401);
});

Deno.test("registrations survive a restart, with no secret or token on disk, and sign-ins do not", async () => {
  await using machine = household();
  await using first = await serveExecutable(machine);
  const { origin } = first;
  const apps = [
    await registerApp(origin),
    await registerApp(origin, { token_endpoint_auth_method: "client_secret_post" }),
  ];
  const tokens = await apps[1].signIn(ANA);
  await first.stop();

  const files = snapshot(machine.home);
  const holding = (text) =>
    Object.keys(files).filter((path) => files[path].includes(new TextEncoder().encode(text).toHex()));
  assert.match(holding(apps[1].client_id).join(), /^[^,]*cabecao\/serve\/clients-[^,]*\.db$/);
  assert.deepEqual([apps[1].client_secret, tokens.access_token, tokens.refresh_token].flatMap(holding), []);

  await using _second = await serveExecutable(machine, { listen: new URL(origin).host });
  assert.equal(await statusWith(origin, tokens.access_token), 401);
  assert.equal((await apps[1].refresh(tokens.refresh_token)).json.error, "invalid_grant");
  for (const app of apps) assert.equal(await statusWith(origin, (await app.signIn(ANA)).access_token), 200);
  const code = await apps[1].code(ANA);
  assert.equal((await apps[1].redeem(code, { client_secret: "wrong" })).json.error, "invalid_client");
});

Deno.test("an app that was used is kept, and an unused one for 30 days", async () => {
  await using machine = household();
  await using server = serveInProcess(machine);
  const used = await registerApp(server.origin);
  const unused = await registerApp(server.origin);
  await used.signIn(ANA);
  server.wait(31 * 24 * 3_600);
  assert.deepEqual([(await send(used.page())).status, (await send(unused.page())).status], [200, 400]);
});

Deno.test("registrations are never kept in a brain, and a folder that cannot be used stops nothing", async () => {
  await using machine = household();
  assert.throws(() => serveInProcess(machine, { state_dir: "bobs/state" }), /`state_dir` lies in a brain/);
  assert.throws(() => serveInProcess(machine, { token_lifetime: "31d" }), /`token_lifetime` must be a time/);
  for (const obstacle of ["config", ".cabecao.json"]) {
    Deno.writeTextFileSync(`${machine.home}/${obstacle}`, "{}");
    await using server = serveInProcess(machine);
    assert.ok(server.lines.some(({ event }) => event === "registrations_not_kept"));
    const app = await registerApp(server.origin);
    assert.equal(await statusWith(server.origin, (await app.signIn(ANA)).access_token), 200);
    Deno.removeSync(`${machine.home}/${obstacle}`);
  }
});
