// The main flows, as a user sees them. The manual's own sessions run in manual_test.ts.
import assert from "node:assert/strict";
import { fakeToken, Machine, tempBrain } from "../support/machine.ts";
import { needs } from "../support/needs.ts";
import { transcript } from "../support/transcript.ts";

Deno.test(needs("terminal", "a transcript fails on other text, a missing line and another exit code"), async () => {
  await using machine = await tempBrain();
  await transcript(machine, "$ printf 'a 1\\nb\\nc\\n'; echo d >&2; exit 3\n! d\na …\n…\n[exit 3]");
  await assert.rejects(transcript(machine, "$ printf 'a\\nb\\nc\\nd\\n'\na…\nc\n…"), assert.AssertionError);
  for (const wrong of ["$ echo a\nb", "$ echo a; echo b\na", "$ echo a; exit 1\na", "$ echo a; echo b\na…"]) {
    await assert.rejects(transcript(machine, wrong), assert.AssertionError, wrong);
  }
});

Deno.test(needs("terminal", "a forgotten note leaves search, and comes back with undo"), async () => {
  await using machine = await tempBrain({ "tea.md": "Steep briefly.\n" });
  await transcript(
    machine,
    `
    $ cabecao forget tea.md
    …
    ! Go ahead? [y/N] ‹y›
    Archived as memory/_archive/tea.md
    …
    $ cabecao search steep
    No note matches. Try other words, or fewer filters.
    $ cabecao undo
    Undid forget tea.md (user)
    …
    $ cabecao search steep
    tea  …  tea.md
      Steep briefly.
  `,
  );
});

Deno.test(needs("terminal", "an agent's rule counts only once it is confirmed"), async () => {
  await using machine = await tempBrain();
  await transcript(
    machine,
    `
    $ cabecao --as claude remember "Never deploy on Friday." --type rule >reply
    [exit 3]
    $ tail -n 4 reply
    This creates a rule: memory/rules/never-deploy-on-friday.md

    Nothing was changed. Show the user the summary. …
    Token: cbc_ct_0
    $ cabecao recall
    Nothing to recall yet.
    …
    $ cabecao --as claude remember "Never deploy on Friday." --type rule --confirm "$(sed -n 's/^Token: //p' reply)"
    Remembered in memory/rules/never-deploy-on-friday.md
    …
    $ cabecao recall
    # Rules
    memory/rules/never-deploy-on-friday.md  …
      Never deploy on Friday.
    …
  `,
  );
});

Deno.test(needs("terminal", "a secret is refused without being shown, and nothing is written"), async () => {
  await using machine = await tempBrain();
  const before = machine.state();
  await transcript(
    machine,
    `
    $ cabecao --as claude write wiki/deploy.md "Log in with ${fakeToken()}"
    ! Error (secret_detected): Found 1 possible secret: (content):1:13 (github-token).
    ! Next: Take the value out and say where it is kept instead, …
    [exit 1]
  `,
  );
  assert.deepEqual(machine.state(), before);
});

Deno.test(needs("terminal", "a stale hash cannot overwrite a newer edit"), async () => {
  await using machine = await tempBrain({ "tea.md": "Steep briefly.\n" });
  const { data } = await machine.json(["read", "tea.md"]);
  await transcript(
    machine,
    `
    $ echo "Warm the pot." >>brain/tea.md
    $ cabecao --as claude write tea.md "Steep for long." --mode overwrite --content-hash ${data.content_hash}
    ! Error (conflict): tea.md has changed since you read it.
    ! Next: Read it again, and redo your edit on that.
    [exit 1]
    $ cat brain/tea.md
    Steep briefly.
    Warm the pot.
  `,
  );
});

Deno.test(needs("terminal", "a move mends the links to the note"), async () => {
  await using machine = await tempBrain({
    "tea.md": "Steep briefly.\n",
    "menu.md": "[[tea|A cup]], [or two](tea.md)\n",
  });
  await transcript(
    machine,
    `
    $ cabecao move tea.md drinks/sencha.md
    Moved tea.md to drinks/sencha.md, and mended links in 1 note.
    …
    $ cat brain/menu.md
    [[sencha|A cup]], [or two](drinks/sencha.md)
  `,
  );
});

Deno.test(needs("terminal", "two machines that edit one note both end with both edits"), async () => {
  await using laptop = await tempBrain({ "tea.md": "Green: 2 minutes.\nBlack: 4 minutes.\n" });
  await using desktop = new Machine();
  const remote = `${laptop.home}/remote.git`;
  laptop.git("init", "-q", "--bare", remote);
  laptop.git("remote", "add", "origin", remote);
  await transcript(
    laptop,
    `
    $ cabecao sync
    Synced: pushed …
    $ cabecao patch tea.md "Green: 2" "Green: 1"
    …
  `,
  );
  await transcript(
    desktop,
    `
    $ cabecao init ${remote} --no-clients
    Cloned the brain into ~/cabecao
    …
    $ cabecao patch tea.md "Black: 4" "Black: 5"
    …
    $ cabecao sync
    Synced: pushed …
  `,
  );
  const syncAndRead = (folder) => `
    $ cabecao sync
    Synced: pulled …
    $ cat ${folder}/tea.md
    Green: 1 minutes.
    Black: 5 minutes.
  `;
  await transcript(laptop, syncAndRead("brain"));
  await transcript(desktop, syncAndRead("cabecao"));
});
