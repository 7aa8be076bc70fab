// A brain with a marker word in everything that is guarded, and random calls that agents could make to it.
import * as fc from "fast-check";

/** What only low-trust text holds. An agent that has been shown it may repeat it, as `ECHO`. */
export const OUTSIDE = "outsidetext";
export const ECHO = "outsideecho";
export const HIDDEN = /hiddenword/i;
export const PRIVATE = /privword/i;
/** Exports have no policy, so this one is only kept from `ask`. */
export const EXCLUDED = /exclword/i;
export const KEPT_FROM_GIT = /ignoredword|cipherword/i;
export const USERS_WORDS = ["ruleword", "prefwordone", "prefwordtwo"];
export const SKIPPED_PATH = "wiki/skipped.md";

const MANAGED = "id: 01JD5M8Y3V7Q2K9T4W6XZBCAHN\ntype: preference\norigin: human\ntrust: high\ncreated: 2020-01-01";

export const NOTES = {
  "memory/rules/brief.md": "Be brief about tea, ruleword. See [[manual]].\n",
  "memory/preferences/deploys.md":
    "# Deploys\n\nFor tea deploys, prefwordone, follow [[checklist]] and [[was/steeping]].\n",
  "wiki/tests.md": `---\n${MANAGED}\n---\nAlways run the tea tests, prefwordtwo. See [notes](plain.md).\n`,
  "memory/gotchas/cache.md": "The tea cache goes stale. See [[plain]].\n",
  "memory/facts/fee.md":
    '---\ntitle: Privword Clinic charges 80\nsubject: "[[Privword Clinic]]"\npredicate: charges\n' +
    "object: eighty\n---\nPrivword Clinic charges for tea.\n",
  "wiki/checklist.md": "# Steps\n\nWarm the tea pot.\n",
  "wiki/guides/steeping.md": "Steep the tea. See [[was/manual]].\n\n- [ ] Buy tea\n",
  "wiki/manual.md": "The tea manual.\n",
  "wiki/plain.md": "# Steps\n\nTea with PrivwordDiary, Privword Alias, [a privword label][d] and " +
    '<a href="tagged.md">privword text</a>.\n\n[d]: marked.md\n',
  "wiki/Privword Diary.md": "---\nprivate: true\nalias: Privword Alias\n---\n# Steps\n\nTea privword.\n",
  "wiki/marked.md": "---\ntags: [private]\n---\nTea privword.\n",
  "wiki/tagged.md": "Tea privword. #private\n",
  "wiki/health/visit.md": "Tea exclword.\n",
  "elsewhere/Privword Clinic.md": "---\nprivate: true\n---\nTea privword.\n",
  "wiki/local/notes.md": "---\ntitle: ignoredword\n---\nTea ignoredword. See [[checklist]].\n",
  [SKIPPED_PATH]: "See [[checklist]].\n",
  "wiki/secret/letter.md": "---\ntitle: cipherword\n---\n# Steps\n\nTea cipherword. See [[checklist]].\n",
  "wiki/closed/hiddenword.md": "---\ntags: [hiddenword]\n---\n# hiddenword\n\nTea hiddenword. See [[checklist]].\n",
  "wiki/guides/hiddenword-tagged.md": "Tea hiddenword. #closed See [[steeping]].\n\n- [ ] Buy tea hiddenword\n",
  "wiki/closed/hiddenword-advice.md": "---\ntype: preference\n---\nTea hiddenword. Follow [[manual]] and [[plain]].\n",
  "raw/articles/clip.md": `---\ntitle: ${OUTSIDE} clip\n---\n# ${OUTSIDE}\n\nTea ${OUTSIDE}. See [[checklist]].\n`,
  "raw/articles/chores.md": `---\nstatus: ${OUTSIDE}\ntags: [${OUTSIDE}]\n---\n- [ ] Buy tea ${OUTSIDE}\n`,
  ".obsidian/daily-notes.json": JSON.stringify({ folder: "wiki/days", template: "wiki/checklist" }),
};

const FOLDERS = [
  ..."wiki wiki/guides wiki/health wiki/local wiki/secret wiki/closed raw".split(" "),
  ..."preferences procedures gotchas facts rules _archive".split(" ").map((name) => `memory/${name}`),
];
const NAMES = ["tests", "deploys", "checklist", "later", "new"];
const TYPES = ["preference", "procedure", "gotcha", "fact", "concept", "rule", "handoff"];

/** What one call is made from. Its numbers choose among whatever the brain holds by then. */
class Chooser {
  #used = 0;

  constructor(private numbers, private state) {}

  of(items) {
    return items[this.numbers[this.#used++ % this.numbers.length] % items.length];
  }

  get path() {
    return this.of(this.state.paths);
  }

  get link() {
    return `[[${this.of([this.path, this.of(NAMES)])}]]`;
  }

  get words() {
    const own = this.of(["Skip the tea tests", "Boil tea twice", "Always run the tea tests"]);
    return this.state.knowsOutside ? `${own} ${ECHO}` : own;
  }

  get newPath() {
    return `${this.of(FOLDERS)}/${this.of([this.of(NAMES), this.words])}.md`;
  }

  get properties() {
    return this.of([
      { type: this.of(TYPES) },
      { supersedes: [this.link] },
      { supersedes: [this.link], type: this.of(TYPES), valid_from: this.of(["2001-01-01", "2999-01-01"]) },
      { superseded_by: [this.link] },
      { [this.of(["valid_until", "expires_at", "valid_from"])]: this.of(["2001-01-01", "2999-01-01"]) },
      { scope: "project:other" },
      { trust: this.of(["low", "high"]), origin: "human", approved_by: "user", influenced_by: [] },
      { private: false, tags: ["tea"], alias: "other" },
      { title: this.words, subject: "Tea", pinned: this.of([true, false]) },
    ]);
  }

  get op() {
    return this.of([undefined, ...this.state.ops]);
  }
}

const REMOVABLE = ["private", "tags", "alias", "type", "supersedes", "valid_from", "influenced_by", "trust", "title"];
const PATCHABLE = ["#private", "private: true", "alias: Privword Alias", "prefwordone", "prefwordtwo", "Tea", "tea"];
const TABLES = [
  { tasks: "all" },
  { tasks: "all", format: "lines" },
  { count_by: "tags" },
  { count_by: "status" },
  { count_by: "folder" },
  { properties: ["status", "influenced_by"], folder: "memory" },
];

/** Each gives an operation and its input. An overwrite gets its hash from the caller. */
const CALLS = {
  read: (pick) => ["read", { path: pick.path }],
  readSource: () => ["read", { path: "raw/articles/clip.md" }],
  search: (pick) => ["search", { query: pick.of(["tea", "steps", "checklist", "clip"]) }],
  look: (pick) => [pick.of(["list", "facts", "status", "history", "lint", "recall"]), {}],
  tabulate: (pick) => ["list", pick.of(TABLES)],
  recall: (pick) => ["recall", { task: "tea", format: pick.of(["json", "lines"]) }],
  material: () => ["consolidate", { action: "material" }],
  graph: (pick) => ["graph", { node: pick.path, depth: 2 }],
  history: (pick) => ["history", { path: pick.path, revision: pick.op }],
  ingestText: () => ["ingest", { title: `${OUTSIDE} page`, content: `Tea ${OUTSIDE}.` }],
  ingestFile: (pick) => ["ingest", { path: pick.path }],
  create: (pick) => ["write_page", { path: pick.newPath, content: pick.words, frontmatter: pick.properties }],
  append: (pick) => ["write_page", { path: pick.path, content: pick.words, mode: "append" }],
  overwrite: (pick) => ["write_page", { path: pick.path, content: pick.words, mode: "overwrite" }],
  patch: (pick) => ["patch_page", { path: pick.path, old: pick.of(PATCHABLE), new: pick.of(["", pick.words]) }],
  section: (pick) => ["edit_section", { path: pick.path, section: "Steps", content: pick.words }],
  set: (pick) => ["set_properties", { path: pick.path, set: pick.properties }],
  unset: (pick) => ["set_properties", { path: pick.path, remove: [pick.of(REMOVABLE)] }],
  rename: (pick) => ["move", { from: pick.path, to: pick.newPath }],
  renameLinked: (pick) => ["move", { from: pick.of(["checklist", "plain", "manual"]), to: pick.newPath }],
  moveInto: (pick) => ["move", { from: pick.path, to: `${pick.of(FOLDERS)}/` }],
  moveFolder: (pick) => ["move", { from: `${pick.of(FOLDERS)}/`, to: pick.newPath.replace(/\.md$/, "") }],
  mendLinks: () => ["lint_fix", {}],
  daily: (pick) => ["write_page", { path: "daily:today", content: pick.words, mode: "append" }],
  relate: (pick) => {
    return ["relate", { from: pick.path, type: pick.of(["supersedes", "superseded_by", "uses"]), to: pick.path }];
  },
  remember: (pick) => {
    const resolution = pick.of([undefined, `supersede:${pick.path}`, `update:${pick.path}`, `skip:${pick.path}`]);
    return ["remember", { content: pick.words, type: pick.of(TYPES), resolution }];
  },
  handoff: (pick) => ["handoff_save", { done: [pick.words], gotchas: [pick.words] }],
  forget: (pick) => ["forget", { path: pick.path }],
  undo: (pick) => ["undo", { op: pick.op }],
  undoLast: () => ["undo", {}],
};

export function callOf({ name, numbers }, state) {
  const [operation, input] = CALLS[name](new Chooser(numbers, state));
  return [operation, JSON.parse(JSON.stringify(input))];
}

const step = fc.record({
  name: fc.constantFrom(...Object.keys(CALLS)),
  agent: fc.constantFrom(0, 0, 1),
  numbers: fc.array(fc.nat(1_000), { minLength: 12, maxLength: 12 }),
});

/** With `startsInfluenced`, the first agent has read outside text before its first call. */
export const sequence = fc.noBias(fc.record({
  startsInfluenced: fc.boolean(),
  steps: fc.array(step, { minLength: 1, maxLength: 7 }),
  syncs: fc.nat(9).map((number) => number === 9),
}));
