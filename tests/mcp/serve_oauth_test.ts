import assert from "node:assert/strict";
import { CALLBACK, openLogin } from "../support/remote_client.ts";
import { ANA, BOB, household, registerApp, send, serveInProcess, statusWith } from "../support/serve.ts";

const HOURS = 3_600;
const errorOf = ({ status, json }) => `${status} ${json.error}`;

Deno.test("codes and tokens", async (t) => {
  await using machine = household();
  await using server = serveInProcess(machine);
  const { origin } = server;
  const app = await registerApp(origin);
  const other = await registerApp(origin);

  await t.step("a request with no token learns where to sign in, and nothing of which brains exist", async () => {
    for (const path of ["/mcp", "/mcp/bobs", "/mcp/nothing"]) {
      const { status, headers } = await send(origin + path, { json: {} });
      assert.equal(status, 401);
      const [, address] = headers.get("www-authenticate").match(/^Bearer resource_metadata="(.+?)"/);
      const { json } = await send(address);
      assert.deepEqual([json.resource, json.authorization_servers], [origin + path, [origin]]);
    }
  });

  await t.step("clients are told that they can insist on `iss`", async () => {
    const { json } = await send(`${origin}/.well-known/oauth-authorization-server`);
    assert.equal(json.authorization_response_iss_parameter_supported, true);
  });

  await t.step("PKCE with S256 is required", async () => {
    for (const changes of [{ code_challenge: "" }, { code_challenge: "short" }, { code_challenge_method: "plain" }]) {
      const { headers } = await send(app.page(changes));
      assert.match(headers.get("location"), /\/callback\?error=invalid_request/);
      assert.equal(new URL(headers.get("location")).searchParams.get("iss"), origin);
    }
    const code = await app.code(ANA);
    assert.equal(errorOf(await app.redeem(code, { code_verifier: "" })), "400 invalid_request");
    assert.equal(errorOf(await app.redeem(code, { code_verifier: "x".repeat(43) })), "400 invalid_grant");
  });

  await t.step("a code is for one client and one address, for five minutes", async () => {
    const code = await app.code(ANA);
    assert.equal(errorOf(await app.redeem(code, { client_id: other.client_id })), "400 invalid_grant");
    assert.equal(errorOf(await app.redeem(code, { redirect_uri: `${CALLBACK}2` })), "400 invalid_grant");
    server.wait(300);
    assert.equal(errorOf(await app.redeem(code)), "400 invalid_grant");
  });

  await t.step("a reused code revokes what it gave", async () => {
    const code = await app.code(ANA);
    const { json: { access_token } } = await app.redeem(code);
    assert.equal(await statusWith(origin, access_token), 200);
    assert.equal(errorOf(await app.redeem(code)), "400 invalid_grant");
    assert.equal(await statusWith(origin, access_token), 401);
  });

  await t.step("refresh tokens rotate, and one reused after a minute revokes its family alone", async () => {
    const first = await app.signIn(ANA);
    const bystander = await app.signIn(ANA);
    assert.equal(errorOf(await other.refresh(first.refresh_token)), "400 invalid_grant");
    const second = (await app.refresh(first.refresh_token)).json;
    const third = (await app.refresh(second.refresh_token)).json;
    assert.equal(await statusWith(origin, third.access_token), 200);
    assert.equal(await statusWith(origin, third.refresh_token), 401);
    server.wait(60);
    assert.equal(errorOf(await app.refresh(first.refresh_token)), "400 invalid_grant");
    assert.equal(errorOf(await app.refresh(third.refresh_token)), "400 invalid_grant");
    for (const { access_token } of [first, third]) assert.equal(await statusWith(origin, access_token), 401);
    assert.equal(await statusWith(origin, bystander.access_token), 200);
  });

  await t.step("a code sent many times at once works once", async () => {
    const code = await app.code(ANA);
    const replies = await Promise.all(Array.from({ length: 8 }, () => app.redeem(code)));
    const granted = replies.filter(({ status }) => status === 200);
    assert.equal(granted.length, 1);
    assert.equal(await statusWith(origin, granted[0].json.access_token), 401);
  });

  await t.step("a refresh that is repeated within a minute leaves every copy of the client signed in", async () => {
    const { refresh_token } = await app.signIn(ANA);
    const together = await Promise.all(Array.from({ length: 8 }, () => app.refresh(refresh_token)));
    assert.equal(new Set(together.map(({ json }) => json.refresh_token)).size, 1);
    const ahead = await app.refresh(together[0].json.refresh_token);
    server.wait(59);
    const late = await app.refresh(refresh_token);
    assert.equal(late.json.refresh_token, ahead.json.refresh_token);
    for (const { json } of [...together, ahead, late]) assert.equal(await statusWith(origin, json.access_token), 200);
    server.wait(HOURS);
    assert.equal((await app.refresh(late.json.refresh_token)).status, 200);
  });

  await t.step("a client can revoke its own tokens only", async () => {
    const { access_token, refresh_token } = await app.signIn(ANA);
    for (const [{ client_id }, after] of [[other, 200], [app, 401]]) {
      assert.equal((await send(`${origin}/revoke`, { form: { client_id, token: refresh_token } })).status, 200);
      assert.equal(await statusWith(origin, access_token), after);
    }
  });

  await t.step("a client that asked for a secret must show it", async () => {
    const confidential = await registerApp(origin, { token_endpoint_auth_method: "client_secret_post" });
    const code = await confidential.code(ANA, { scope: "anything" });
    assert.equal(errorOf(await confidential.redeem(code, { client_secret: "" })), "400 invalid_client");
    const { access_token } = (await confidential.redeem(code)).json;
    const form = { client_id: confidential.client_id, token: access_token };
    assert.equal(errorOf(await send(`${origin}/revoke`, { form })), "400 invalid_client");
    assert.equal(await statusWith(origin, access_token), 200);
  });

  await t.step("a token asked for one brain opens no other, and none is given for another server", async () => {
    const { access_token } = await app.signIn(ANA, { resource: `${origin}/mcp/fam%C3%ADlia` });
    assert.equal(await statusWith(origin, access_token, "/mcp/família"), 200);
    assert.equal(await statusWith(origin, access_token, "/mcp"), 401);
    const { headers } = await send(app.page({ resource: "https://elsewhere.invalid/mcp" }));
    assert.match(headers.get("location"), /error=invalid_target/);
  });

  await t.step("nobody is sent to an address that was not registered, or that is unsafe", async () => {
    for (const redirect_uri of ["https://elsewhere.invalid/callback", `${CALLBACK}/more`, `${CALLBACK}?more`]) {
      const { status, headers } = await send(app.page({ redirect_uri }));
      assert.deepEqual([status, headers.get("location")], [400, null]);
    }
    for (const uri of ["javascript:alert(1)", "file:///x", "http://app.invalid/", "https://app.invalid/#x", "x"]) {
      const reply = await send(`${origin}/register`, { json: { redirect_uris: [uri] } });
      assert.equal(errorOf(reply), "400 invalid_client_metadata", uri);
    }
    assert.ok((await registerApp(origin, { redirect_uris: ["editor://mcp/callback"] })).client_id);
  });

  await t.step("a body that does not parse is the client's fault", async () => {
    for (const path of ["/register", "/token", "/revoke", "/login"]) {
      for (const type of ["application/json", "multipart/form-data", "text/plain"]) {
        const { status } = await send(origin + path, { method: "POST", body: "{", headers: { "content-type": type } });
        assert.ok(status >= 400 && status < 500, `${path} ${type}: ${status}`);
      }
    }
  });

  await t.step("an access token lasts 12 hours, and a sign-in as long as it is used every 30 days", async () => {
    let tokens = await app.signIn(ANA);
    assert.equal(tokens.expires_in, 12 * HOURS);
    server.wait(12 * HOURS - 1);
    assert.equal(await statusWith(origin, tokens.access_token), 200);
    server.wait(1);
    assert.equal(await statusWith(origin, tokens.access_token), 401);
    for (const _month of [1, 2]) {
      server.wait(29 * 24 * HOURS);
      tokens = (await app.refresh(tokens.refresh_token)).json;
      assert.equal(await statusWith(origin, tokens.access_token), 200);
    }
    server.wait(30 * 24 * HOURS);
    assert.equal((await app.refresh(tokens.refresh_token)).status, 400);
  });
});

Deno.test("the login page", async (t) => {
  await using machine = household();
  await using server = serveInProcess(machine, { trusted_proxies: "127.0.0.1" });
  const app = await registerApp(server.origin, { client_name: `"><script>alert('x')</script>\u202e` });
  const attempt = async (...fields) => await (await openLogin(app.page()))(...fields);

  await t.step("shows a client's name as text, and may load and run nothing", async () => {
    const { text, headers } = await send(app.page({ state: "<img>" }));
    assert.ok(text.includes("&quot;&gt;&lt;script&gt;alert(&#39;x&#39;)&lt;/script&gt;</bdi>"));
    assert.doesNotMatch(text, /<script|<img|src=|href=/);
    assert.match(headers.get("content-security-policy"), /^default-src 'none'; style-src 'sha256-.*ancestors 'none'$/);
    assert.equal(headers.get("cache-control"), "no-store");
  });

  await t.step("needs its CSRF token, which works for one login within ten minutes", async () => {
    const [username, password] = ANA;
    for (const csrf_token of ["", "0".repeat(48)]) {
      assert.equal((await send(`${server.origin}/login`, { form: { username, password, csrf_token } })).status, 403);
    }
    const submit = await openLogin(app.page({ state: "a b&c" }));
    const late = await openLogin(app.page());
    assert.equal((await submit(...ANA, { origin: "https://elsewhere.invalid" })).status, 403);
    const { headers } = await submit(" Ana", password, { origin: server.origin });
    assert.equal(new URL(headers.get("location")).searchParams.get("state"), "a b&c");
    assert.equal((await submit(...BOB)).status, 403);
    server.wait(30);
    assert.equal((await submit(...ANA)).status, 403);
    server.wait(570);
    assert.equal((await late(...ANA)).status, 403);
  });

  await t.step("locks a name for a minute after 3 failures and five after 5, whether or not it exists", async () => {
    for (const name of ["ana", "nobody"]) {
      for (const lock of [0, 0, 60, 60, 300]) {
        assert.equal((await attempt(name, "wrong")).status, 401);
        if (lock === 0) continue;
        server.wait(lock - 1);
        const { status, headers } = await attempt(name.toUpperCase(), ANA[1]);
        assert.deepEqual([status, headers.get("retry-after")], [429, "1"]);
        assert.equal((await attempt(...BOB)).status, 303);
        server.wait(1);
      }
    }
    assert.equal((await attempt(...ANA)).status, 303);
  });

  await t.step("counts guesses that are sent together", async () => {
    const replies = await Promise.all(Array.from({ length: 10 }, () => attempt("ana", "wrong")));
    assert.equal(replies.filter(({ status }) => status === 401).length, 3);
  });

  await t.step("stops an address that tries many names, and no other address", async () => {
    const from = (address) => ({ "x-forwarded-for": address });
    for (let at = 0; at < 20; at++) assert.equal((await attempt(`name${at}`, "x", from("192.0.2.1"))).status, 401);
    assert.equal((await attempt(...BOB, from("192.0.2.2, 192.0.2.1"))).status, 429);
    assert.equal((await attempt(...BOB, from("192.0.2.2"))).status, 303);
  });

  await t.step("logs a name only when it is a user's", async () => {
    await attempt(BOB[1], BOB[1]);
    assert.deepEqual([server.lines.at(-1).outcome, server.lines.at(-1).user], ["failed", undefined]);
    for (const [, password] of [ANA, BOB]) assert.ok(!JSON.stringify(server.lines).includes(password));
  });
});
