// Filtered lists and questions that follow links, in a large brain with a note that thousands link to.
import { firstAnswer, newBrain } from "./_cabecao.ts";
import { median, timed, timeEach } from "./_measure.ts";
import { madeNotes, seededRandom } from "./_notes.ts";
import { printTable, RATIO_HEADER, ratioRow } from "./_table.ts";
import type { Queries } from "./_types.ts";

const BACKLINKS = 5_000;
const STATUSES = ["idea", "draft", "review", "done"];
const ROUNDS = 40;

/** Each has a rating from 1 to 10 and a status, and the first 5,000 link to the note `Switchboard`. */
function* ratedNotes(sentences: string[], count: number): Generator<[string, string]> {
  const random = seededRandom(5);
  let made = 0;
  for (const [path, text] of madeNotes(sentences, count)) {
    const status = STATUSES[Math.floor(random() * STATUSES.length)];
    const rated = text.replace("---\n", `---\nrating: ${1 + Math.floor(random() * 10)}\nstatus: ${status}\n`);
    yield [path, made++ < BACKLINKS ? `${rated}\nPart of [[Switchboard]].\n` : rated];
  }
  yield ["wiki/Switchboard.md", "The centre.\n"];
}

interface Call {
  name: string;
  tool: string;
  input(query: string): Record<string, unknown>;
  /** How many warm searches it may cost. */
  goal?: number;
}

const CALLS: Call[] = [
  {
    name: "`list`: rating >= 6, by rating",
    tool: "list",
    goal: 5,
    input: () => ({ where: { rating: { gte: 6 } }, sort: "-rating" }),
  },
  {
    name: "`list`: drafts rated >= 6, by date",
    tool: "list",
    goal: 5,
    input: () => ({ where: { status: "draft", rating: { gte: 6 } }, sort: "-created", properties: ["rating"] }),
  },
  {
    name: "`list`: one tag, not done, by rating",
    tool: "list",
    goal: 5,
    input: () => ({ tags: ["topic-7"], where: { status: { not: "done" } }, sort: "rating" }),
  },
  {
    name: "Search that names the note with 5,000 backlinks",
    tool: "search",
    input: (query) => ({ query: `switchboard ${query}` }),
  },
  { name: "Search with `tag:`", tool: "search", input: (query) => ({ query: `tag:topic-7 ${query}` }) },
  {
    name: 'Search with "last month"',
    tool: "search",
    input: (query) => ({ query: `${query} last month`, as_of: "2024-06-15" }),
  },
];

export async function queriesSuite(
  scratch: string,
  sentences: string[],
  queries: Queries,
  notes: number,
): Promise<void> {
  const { server } = await firstAnswer(await newBrain(scratch, ratedNotes(sentences, notes)));
  const search = (query: string): Promise<string> => server.call("search", { query });
  await timeEach(queries.warmUp, search);
  const warm: number[] = [];
  const times = CALLS.map((): number[] => []);
  for (const [round, query] of queries.short.slice(0, ROUNDS).entries()) {
    warm.push(await timed(() => search(query)));
    for (const [at, { tool, input }] of CALLS.entries()) {
      // Other words, since the server keeps what it has just read of these.
      const other = queries.short[ROUNDS * (at + 1) + round];
      times[at].push(await timed(() => server.call(tool, input(other))));
    }
  }
  await server.close();
  const rows = CALLS.map(({ name, goal }, at) =>
    ratioRow(name, median(times[at]), "our warm search", median(warm), goal)
  );
  printTable(`Queries on ${notes.toLocaleString("en")} notes`, [RATIO_HEADER, ...rows]);
}
