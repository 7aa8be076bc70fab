import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { atEachSize, inBrowser, recordingSite } from "../support/browser.ts";
import { tempBrain } from "../support/machine.ts";

const HOSTILE = "</script><img src=x onerror=alert(1)><!-- $& <!-- scripts -->";

function notesFor(site) {
  const leaves = Array.from({ length: 230 }, (_, at) => [`leaves/Leaf ${at}.md`, "[[Hub]]\n"]);
  return {
    ...Object.fromEntries(leaves),
    "Hub.md": "The middle.\n",
    "hostile.md": `---\ntitle: "${HOSTILE}"\n---\n<script>document.title = "ran"</script> <img src="${site}/a">\n\n` +
      `![b](${site}/b) [c](javascript:alert(1)) <iframe src="${site}/d"></iframe> <style>@import "${site}/e";</style>\n`,
    "wiki/Chá & mate.md":
      "---\naliases: [Infusão]\ntags: [drink]\n---\n## Brewing\n\nSteep **briefly**, says [[Ana|her]].\n\n" +
      `- [ ] Buy more\n\n| Kind | Minutes |\n|-|-|\n| Green | 2 |\n\n[Shop](${site}/shop)\n`,
    "Ana.md": "A friend.\n",
    "old.md": "---\nvalid_from: 2019-01-01\nvalid_until: 2021-06-01\n---\n",
  };
}

/** Runs in the page: keeps the labels of the graph's last drawing in `labels`. */
function recordLabels() {
  const { fillText, scale } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.scale = function (...args) {
    if (this.canvas.id === "notes") globalThis.labels = [];
    scale.apply(this, args);
  };
  CanvasRenderingContext2D.prototype.fillText = function (text, ...args) {
    globalThis.labels.push(text);
    fillText.call(this, text, ...args);
  };
}

function overlap(a, b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

Deno.test(inBrowser("the graph page, in a browser"), async (t) => {
  await using site = recordingSite();
  await using brain = await tempBrain(notesFor(site.origin));
  const address = pathToFileURL((await brain.json(["export", "html", "--with-text"])).data.path).href;

  await atEachSize(t, async ({ page, size, step, picture }) => {
    await page.addInitScript(recordLabels);
    await page.goto(address);
    const rows = page.locator("#lists .row span");
    const title = () => page.locator("#title").innerText();
    const search = (query) => page.getByLabel("Search").fill(query);
    const drawn = () =>
      page.evaluate(() => new Promise((done) => requestAnimationFrame(() => done(globalThis.labels))));
    async function press(...keys) {
      for (const key of keys) await page.keyboard.press(key);
    }

    await step("lists go on past 100", async () => {
      assert.equal(await rows.count(), 100);
      for (const _page of [2, 3]) await page.getByRole("button", { name: /Show more/ }).click();
      assert.equal(await rows.count(), 235);
      await rows.first().click();
      await page.getByRole("button", { name: "Show more (130 left)" }).click();
      assert.equal(await rows.count(), 200);
    });

    await step("search finds an alias, whatever its accents, and takes no tag for one", async () => {
      await search("drink");
      assert.equal(await rows.count(), 0);
      await search("INFUSAO");
      assert.deepEqual(await rows.allInnerTexts(), ["Chá & mate"]);
    });

    await step("a note shows its text, a link to Obsidian, and one label", async () => {
      await rows.click();
      assert.match(await page.locator("#text").innerText(), /^Brewing\s+Steep briefly, says her\.\s+☐ Buy more\s+Kind/);
      assert.equal(await page.locator("#text strong").innerText(), "briefly");
      const link = await page.getByRole("link", { name: "Open in Obsidian" }).getAttribute("href");
      assert.equal(link, "obsidian://open?vault=brain&file=wiki%2FCh%C3%A1%20%26%20mate.md");
      assert.deepEqual((await drawn()).toSorted(), ["Ana", "Chá & mate"]);
      await picture("graph-note");
    });

    await step("a link in the text opens its note, and Back returns", async () => {
      await page.getByRole("link", { name: "her" }).click();
      await page.getByText("A friend.").waitFor();
      await page.goBack();
      await page.getByText("Brewing").waitFor();
    });

    await step("a note runs nothing and loads nothing", async () => {
      await search("onerror");
      await rows.click();
      assert.equal(await title(), HOSTILE);
      assert.match(await page.locator("#text").innerText(), /<script>document.title/);
      assert.equal(await page.locator("#note :is(script, img, iframe, style, [href^=javascript])").count(), 0);
      assert.deepEqual([await page.title(), site.requests.filter(({ pathname }) => /^\/.$/.test(pathname))], [
        "brain",
        [],
      ]);
    });

    await step("the date controls agree with the graph after Back", async () => {
      const shown = async () => [
        await page.locator("#day").inputValue(),
        await page.locator("#slider").inputValue(),
        await page.locator("#validity").innerText(),
      ];
      await page.locator("#slider").fill("1");
      const chosen = await shown();
      assert.deepEqual(chosen, ["2019-01-01", "1", "235 current · 0 expired · 0 not yet valid"]);
      await page.goto(`${site.origin}/away`);
      await page.goBack();
      assert.deepEqual(await shown(), chosen);
    });

    await step("the keyboard reaches notes through the lists and across the graph", async () => {
      await page.goto(address);
      await press("/", "ArrowDown", "Enter");
      assert.equal(await title(), "Hub");
      await press("Tab", "Tab", "ArrowDown", "Enter");
      assert.equal(await title(), "Leaf 1");
      await press("Escape");
      assert.equal(await page.locator(":focus span").innerText(), "Leaf 1");
      await page.locator("#in").focus();
      await press("Shift+Tab", "ArrowRight", "ArrowRight", "Enter");
      assert.match(await title(), /^Leaf/);
      assert.equal(await page.locator("#spoken").textContent(), await title());
    });

    await step("a click or a tap on a dot opens its note", async () => {
      await search("old");
      await page.locator("#notes").scrollIntoViewIfNeeded();
      const stage = await page.locator("#notes").boundingBox();
      // The only note found is in the middle of what the legend and the dates leave free.
      if (size === "phone") await page.locator("#notes").tap();
      else {
        const right = (await page.locator("#key").boundingBox()).x;
        await page.mouse.click((stage.x + right) / 2, (await page.locator("#time").boundingBox()).y / 2);
      }
      assert.equal(await title(), "old");
    });

    if (size !== "phone") return;
    await step("nothing covers the graph, upright or on its side", async () => {
      await page.getByRole("button", { name: "Legend" }).click();
      await picture("graph-legend");
      for (const viewport of [{ width: 375, height: 667 }, { width: 844, height: 390 }]) {
        await page.setViewportSize(viewport);
        const graph = await page.locator("#notes").boundingBox();
        assert.ok(graph.width === viewport.width && graph.height >= 0.4 * viewport.height);
        for (const id of ["key", "zoom", "time", "side"]) {
          assert.ok(!overlap(graph, await page.locator(`#${id}`).boundingBox()), id);
        }
      }
    });
  });
});
