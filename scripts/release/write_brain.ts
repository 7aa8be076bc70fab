// A few days of ordinary use: every kind of write, by an agent over MCP, by an agent in a shell and by the user.
import { textAt } from "./json.ts";
import { McpClient } from "./mcp_client.ts";
import type { Recorder } from "./recorder.ts";

export const TEA = "wiki/concepts/tea.md";
export const SHOP = "wiki/entities/shop.md";
export const BY_HAND = "wiki/concepts/pão de queijo.md";
export const HIDDEN = "wiki/private/health.md";
export const LINT_RULE = "decision_cites_source";
export const SCANNER_RULE = "acme-token";

const LINT_RULE_TEXT = `summary: A decision without sources
severity: error
select: notes
where:
  all:
    - { type: decision, path: { glob: "wiki/**" }, title: { matches: '\\w' } }
    - { links_in: { gte: 0, lt: 100 }, links_out: { gt: -1, lte: 100 } }
    - any: [{ trust: medium }, { trust: high }]
    - not: { archived: true }
assert: { fm.sources: { present: true } }
message: "The decision {{title}} has no source."
next: List what it rests on under sources.
examples:
  pass:
    - files: { wiki/queue.md: "---\\ntype: decision\\nsources: ['[[Load test]]']\\n---\\n" }
  fail:
    - files: { wiki/queue.md: "---\\ntype: decision\\n---\\n" }
      expect: ["The decision queue has no source."]
`;

const SCANNER_RULE_TEXT = `message: Acme deploy token
keywords: [acme_]
pattern: '\\bacme_(?<secret>[A-Za-z0-9]{32})\\b'
min_entropy: 3
examples:
  pass: ["Tokens start with acme_", "acme_{{repeat:0:32}}"]
  fail: ["Deploy with acme_{{random:32}}"]
`;

/** Only the user's scanner rule knows it. It is shaped like a credential, so it is built at run time. */
export function acmeToken(): string {
  const characters = Array.from({ length: 32 }, (_, at) => (at * 7 % 36).toString(36));
  return `acme_${characters.join("")}`;
}

export async function writeBrain(recorder: Recorder): Promise<void> {
  const { machine } = recorder;
  await recorder.agent("init", ["--dir", machine.brain, "--machine", "laptop", "--no-clients"]);
  await machine.git("init", "--quiet", "--bare", "../remote.git");
  // A relative address keeps this machine's paths out of the brain.
  await machine.git("remote", "add", "origin", "../remote.git");

  machine.write(`brain/.cabecao-rules/lint/${LINT_RULE}.yaml`, LINT_RULE_TEXT);
  machine.write(`brain/.cabecao-rules/secrets/${SCANNER_RULE}.yaml`, SCANNER_RULE_TEXT);
  // With plain git: sync would make them part of an operation, and undo refuses to write in a dot folder.
  await machine.git("add", ".cabecao-rules");
  await machine.git("commit", "--quiet", "--message", "Add my rules");

  // A BOM, CRLF, a YAML comment and no final newline: bytes that a careless reader would change.
  machine.write(`brain/${BY_HAND}`, "\uFEFF---\r\ntags: [food] # mine\r\n---\r\nUse tapioca flour. Good with [[tea]].");
  machine.write(`brain/${HIDDEN}`, "The knee is better.\n");
  // Before the first operation, since only `unhide` takes it back.
  await recorder.user("hide", [HIDDEN]);
  await recorder.user("sync, with edits by hand");

  await writeOverMcp(recorder);
  await writeInShell(recorder);
  await writeAsUser(recorder);
}

async function writeOverMcp(recorder: Recorder): Promise<void> {
  await using client = await McpClient.connect(recorder.machine);
  const call = recorder.tool.bind(recorder, client);
  const session_handle = textAt(await call("recall, first"), "session_handle");

  await call("write_page", { path: TEA, content: "# Tea\n\n## Steeping\n\nSteep sencha at 75 °C.\n", session_handle });
  await call("patch_page", { path: TEA, old: "75 °C", new: "80 °C" });
  await call("edit_section", { path: TEA, section: "Steeping", content: "Warm the pot first." });
  await call("set_properties", { path: TEA, set: { status: "draft", tags: ["drinks"] } });
  await call("write_page, with properties", {
    path: "wiki/entities/store.md",
    content: "Sells teapots.\n\n- [ ] Order kettles\n",
    frontmatter: { aliases: ["Loja"] },
  });
  await call("relate", { from: TEA, type: "related_to", to: "wiki/entities/store.md" });
  await call("move", { from: "wiki/entities/store.md", to: SHOP });

  await call("remember, preference", { type: "preference", content: "Answer in Portuguese" });
  await call("remember, duplicate", { type: "preference", content: "Answer in Portuguese" });
  await call("remember, gotcha", { type: "gotcha", content: "Staging is wiped every Sunday", scope: "project:shop" });
  await call("remember, decision", { type: "decision", title: "Carts", content: "Carts move out of Redis." });
  const cents = { type: "gotcha", content: "Totals are in cents", when: "showing prices", files: ["src/cart/**"] };
  await call("remember, for files", cents);
  const fact = { subject: "shop", predicate: "hosted_in" };
  await call("remember, fact", { ...fact, content: "Hosted in Lisbon", object: "Lisbon", valid_from: "2020-01-01" });
  await call("remember, newer fact", { ...fact, content: "Moved to Porto", object: "Porto", valid_from: "2023-01-01" });

  const rule = { type: "rule", content: "Never deploy on Fridays", session_handle };
  const ruleToken = textAt(await call("remember, rule to confirm", rule), "confirm_token");
  await call("remember, confirmed rule", { ...rule, confirm_token: ruleToken });

  const router = await call("remember, to forget", { type: "procedure", content: "Reboot the router twice" });
  const forget = { path: textAt(router, "path"), reason: "It is gone", session_handle };
  const forgetToken = textAt(await call("forget, to confirm", forget), "confirm_token");
  await call("forget", { ...forget, confirm_token: forgetToken });

  const mistake = await call("remember, to undo", { type: "episode", content: "Spilled the oolong" });
  await call("undo", { op: textAt(mistake, "op") });
  await call("handoff_save", { done: ["Priced the teapots"], next: ["Drop the Redis keys"], scope: "project:shop" });
  // Last, since whatever the agent writes after outside content is marked as influenced by it.
  await call("ingest", { title: "Tea chemistry", content: "Catechins taste bitter.", source: "https://example.com/t" });
  await call("remember, influenced", { type: "preference", content: "Brew briefly to avoid bitterness" });
  await call("sync");
}

async function writeInShell(recorder: Recorder): Promise<void> {
  await recorder.agent("remember", ["Descale with citric acid", "--type", "procedure", "--as", "shell"]);
  await recorder.agent("write", ["wiki/concepts/coffee.md", "--as", "shell"], "## Grind\n\nCoarse, unlike [[tea]].\n");
  const entity = { type: "entity", name: "Bruno", entityType: "person", observations: ["Roasts the beans"] };
  await recorder.agent("import", ["-", "--as", "shell"], JSON.stringify(entity));
}

async function writeAsUser(recorder: Recorder): Promise<void> {
  const { machine } = recorder;
  await recorder.user("remember, rule by the user", ["Write dates as ISO 8601", "--type", "rule", "--yes"]);
  await recorder.user("remember, pinned", ["I am allergic to peanuts", "--type", "preference", "--pinned", "--yes"]);
  await recorder.user("daily, to add", ["--date", "2026-01-31", "--", "- [/] Return the kettle 📅 2026-02-07"]);
  // The next write finds this edit uncommitted, and commits it first.
  Deno.writeTextFileSync(`${machine.brain}/${TEA}`, "\nMatcha is whisked.\n", { append: true });
  await recorder.user("patch", [TEA, "Warm the pot", "Rinse the pot"]);
  // Accepts the first two changes, among which is the influenced preference.
  await recorder.user("review", [], "aaq");
  await recorder.user("sync");
  await recorder.user("mode, for a client", ["read-only", "--client", "cursor"]);
  await recorder.user("mode, set", ["strict"]);
  await recorder.user("pause");
}
