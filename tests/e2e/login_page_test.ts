import assert from "node:assert/strict";
import { hashPassword } from "../../mcp/http/service/passwords.ts";
import { atEachSize, inBrowser, recordingSite } from "../support/browser.ts";
import { ANA, household, registerApp, serveInProcess, statusWith, USERS } from "../support/serve.ts";

Deno.test(inBrowser("signing in, in a browser"), async (t) => {
  await using machine = household();
  // A hash takes long enough to check that a second click comes before the first reply.
  const users = [{ ...USERS[0], password: await hashPassword(ANA[1]) }, USERS[2]];
  await using server = serveInProcess(machine, { users });
  await using site = recordingSite();
  const redirect_uri = `${site.origin}/callback`;
  const app = await registerApp(server.origin, { client_name: "Assistant", redirect_uris: [redirect_uri] });
  const link = (changes = {}) => app.page({ redirect_uri, state: "s", ...changes });

  await atEachSize(t, async ({ page, step, picture }) => {
    const text = () => page.locator("main").innerText();
    const allow = page.getByRole("button", { name: "Sign in and allow" });
    async function fillIn(password) {
      await page.goto(link());
      await page.getByLabel("Name").fill("ana");
      await page.getByLabel("Password").fill(password);
    }
    async function answer() {
      await page.waitForURL(`${redirect_uri}?*`);
      return new URL(page.url()).searchParams;
    }
    /** Gives how many times the form was sent. Playwright's own double click is too quick to send it twice. */
    async function doubleClick() {
      let sent = 0;
      const count = (request) => sent += Number(request.method() === "POST");
      page.on("request", count);
      const loaded = page.waitForEvent("load");
      await allow.evaluate((button) => {
        button.click();
        setTimeout(() => button.click(), 20);
      });
      await loaded;
      page.off("request", count);
      return sent;
    }

    await step("the page says what the app can read and change, and fits the screen", async () => {
      await page.goto(link({ resource: `${server.origin}/mcp/família` }));
      assert.match(await text(), /Assistant asks.*Read .* your brain família.*Change, add.*unless .* read-only/s);
      assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"));
      await picture("sign-in");
    });

    await step("a double click signs in", async () => {
      await fillIn(ANA[1]);
      assert.equal(await doubleClick(), 2);
      const { json } = await app.redeem((await answer()).get("code"));
      assert.equal(await statusWith(server.origin, json.access_token), 200);
    });

    await step("a wrong password keeps the name, and counts once on a double click", async () => {
      await fillIn("wrong");
      const before = server.lines.length;
      assert.equal(await doubleClick(), 2);
      assert.match(await page.getByRole("alert").innerText(), /wrong/);
      assert.equal(server.lines.length, before + 1);
      assert.equal(await page.getByLabel("Name").inputValue(), "ana");
      await page.locator("#password:focus").fill(ANA[1]);
      await picture("sign-in-wrong");
      await page.keyboard.press("Enter");
      assert.ok((await answer()).has("code"));
    });

    await step("Deny needs no password, and tells the app", async () => {
      await page.goto(link());
      await page.getByRole("button", { name: "Deny" }).click();
      assert.deepEqual(Object.fromEntries(await answer()), { error: "access_denied", state: "s", iss: server.origin });
    });

    await step("an expired or unknown request gets a page that says what to do", async () => {
      await fillIn(ANA[1]);
      server.wait(600);
      await allow.click();
      await page.waitForURL("**/login");
      assert.match(await text(), /expired.*connect again/s);
      for (const address of [link({ client_id: "gone" }), link({ client_id: "" }), `${server.origin}/login`]) {
        await page.goto(address);
        assert.match(await text(), /remove this server and add it again|connect again/);
      }
    });
  });
});
