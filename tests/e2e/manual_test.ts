// Runs every ```console block of the README and of docs/. The blocks of a page run in order, on one machine.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { statOf } from "../../core/base/files.ts";
import { chatReply, claim, claimsText, fakeProvider } from "../support/ask.ts";
import { call, FINISH, withAgent } from "../support/consolidate.ts";
import { fakeToken, lay, Machine } from "../support/machine.ts";
import { needs } from "../support/needs.ts";
import { tinyModel } from "../support/tiny_model.ts";
import { transcript } from "../support/transcript.ts";

const PROJECT = new URL("../../", import.meta.url);
const PAGES_WITHOUT_A_USUAL_CASE = ["docs/reference.md", "docs/benchmarks.md", "docs/architecture.md"];
const SYSTEM_PROGRAMS = ["systemctl", "launchctl", "crontab", "secret-tool", "security"];

const STAGING = "The staging database runs on Postgres 16 in Frankfurt.";
const NOTES = {
  "wiki/staging.md": `# Staging\n\n${STAGING}\n`,
  "wiki/deploy.md": "# Deploy\n\nRun the migrations on [[staging]] first.\n",
  "wiki/garage.md": "# Garage\n\nThe automobile stalled again on Monday.\n",
};

/** A machine on which no page can reach the real scheduler or keychain. */
function bareMachine(files = {}) {
  const machine = new Machine();
  lay(machine.home, files);
  for (const name of SYSTEM_PROGRAMS) {
    lay(machine.home, { [`bin/${name}`]: "#!/bin/sh\nexit 1\n" });
    Deno.chmodSync(`${machine.home}/bin/${name}`, 0o755);
  }
  machine.env.PATH = `${machine.home}/bin:${machine.env.PATH}`;
  return machine;
}

function commit(machine, notes) {
  machine.write(notes);
  machine.git("add", "-A");
  machine.git("commit", "-qm", "Notes");
}

/** A machine with a new brain in ~/cabecao, into which these notes are committed. */
async function machineWithBrain(notes = NOTES, files = {}) {
  const machine = bareMachine(files);
  machine.root = `${machine.home}/cabecao`;
  const { ok, error } = await machine.json(["init", "--no-clients", "--machine", "laptop"]);
  assert.ok(ok, error?.message);
  if (Object.keys(notes).length > 0) commit(machine, notes);
  return machine;
}

/** The files that a page tells its reader to make, as in "save this as `PATH`:" before a block of YAML. */
function filesShownIn(page, folder) {
  const shown = [...page.matchAll(/save this as `([^`]+)`:\s+```yaml\n(.*?)```/gis)];
  return Object.fromEntries(shown.map(([, path, text]) => [`${folder}/${path}`, text]));
}

/** What a page takes for granted. Any other page starts with a brain that holds NOTES. */
const SET_UPS = {
  "README.md": () => machineWithBrain({}),
  "docs/memory.md": () => machineWithBrain({}),
  "docs/install.md": () => bareMachine(),
  "docs/brain.md": () => bareMachine({ "Notes/Tea.md": "Steep briefly.\n", "Notes/Coffee.md": "Grind it fresh.\n" }),
  "docs/lists.md": () =>
    machineWithBrain({
      "wiki/books/lathe.md": "---\nauthor: Le Guin\nrating: 10\n---\n",
      "wiki/books/solaris.md": "---\nauthor: Lem\nrating: 7\n---\n",
      "wiki/books/eden.md": "---\nauthor: Lem\nrating: 5\n---\n",
    }),
  "docs/lint.md": (page) =>
    bareMachine({
      "vault/Packing list.md": "Passport.\n",
      "vault/trips/porto.md": "# Porto\n\nBring the [[Pakcing list]].\n",
      "vault/queue.md": "---\ntype: decision\n---\nWe use a queue.\n",
      ...filesShownIn(page, "vault"),
    }),
  "docs/secrets.md": (page) =>
    machineWithBrain(NOTES, {
      "notes/deploy.md": `# Deploy\n\nLog in with ${fakeToken()}\n`,
      ...filesShownIn(page, "cabecao"),
    }),
  async "docs/sync.md"() {
    const machine = await machineWithBrain();
    machine.git("init", "-q", "--bare", `${machine.home}/brain.git`);
    return machine;
  },
  async "docs/models.md"(_page, resources) {
    const answer = claimsText([claim("It runs in Frankfurt.", STAGING)]);
    const provider = resources.use(fakeProvider(() => chatReply(answer)));
    const machine = await machineWithBrain();
    machine.env.MODEL_URL = `${provider.url}/v1`;
    tinyModel(`${machine.home}/my-model`);
    return machine;
  },
  async "docs/consolidation.md"() {
    const gotcha = { type: "gotcha", content: "The staging database is wiped every Sunday." };
    const machine = await withAgent([call("remember", gotcha), FINISH], { contained: false });
    const episode = "- The staging database was wiped on Sunday.\n";
    commit(machine, { "memory/episodes/march.md": episode, "memory/episodes/april.md": episode });
    return machine;
  },
  async "docs/remote-access.md"(page) {
    const machine = await machineWithBrain(NOTES, filesShownIn(page, "."));
    machine.env.OWNER_PASSWORD = crypto.randomUUID();
    machine.env.GUEST_PASSWORD = crypto.randomUUID();
    return machine;
  },
  "docs/other-tools.md": () =>
    machineWithBrain(NOTES, {
      "memory.jsonl": JSON.stringify({ type: "entity", name: "Shop", entityType: "project", observations: ["In Go"] }),
    }),
};

const docs = [...Deno.readDirSync(new URL("docs", PROJECT))].filter(({ name, isFile }) => isFile && /\.md$/.test(name));
const PAGES = ["README.md", ...docs.map(({ name }) => `docs/${name}`).sort()];

for (const path of PAGES) {
  const page = Deno.readTextFileSync(new URL(path, PROJECT));
  const blocks = [...page.matchAll(/^```console\n(.*?)^```/gms)].map(([, block]) => block);
  const needsTranscript = !PAGES_WITHOUT_A_USUAL_CASE.includes(path);
  if (!needsTranscript && blocks.length === 0) continue;

  Deno.test(needs("terminal", `${path} shows what the program prints`), async () => {
    const [opening] = page.split(/^## /m);
    if (needsTranscript) assert.match(opening, /^```console$/m, "Show the usual case before the first section.");
    await using resources = new AsyncDisposableStack();
    const setUp = SET_UPS[path] ?? (() => machineWithBrain());
    const machine = resources.use(await setUp(page, resources));
    await transcript(machine, blocks.join(""));
  });
}

/** The anchors that GitHub gives to the headings of a page. */
function anchorsIn(page) {
  const headings = [...page.matchAll(/^#+ (.*)/gm)].map(([, heading]) => heading);
  return headings.map((heading) => `#${heading.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-")}`);
}

function leadsSomewhere(target) {
  if (!statOf(fileURLToPath(target))) return false;
  return !target.hash || anchorsIn(Deno.readTextFileSync(target)).includes(target.hash);
}

Deno.test("every link between the pages leads to a file and a heading", () => {
  const broken = PAGES.flatMap((path) => {
    const source = new URL(path, PROJECT);
    const prose = Deno.readTextFileSync(source).replace(/^```.*?^```|`[^`\n]*`/gms, "");
    const links = [...prose.matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link]) => link);
    return links.filter((link) => !leadsSomewhere(new URL(link, source))).map((link) => `${path}: ${link}`);
  });
  assert.deepEqual(broken, []);
});
