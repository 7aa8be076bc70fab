// Each peer gets its own home folder and its own copy of the notes.
import { COLD_SEARCH_LIMIT_MS, medianStart } from "./_cabecao.ts";
import { newHome, type Place, run, type Server, startServer, timed, timeEach, turns } from "./_measure.ts";
import { type Notes, writeNotes } from "./_notes.ts";
import type { Figures, Queries } from "./_types.ts";

interface Peer {
  /** Run in the folder of notes. */
  server: string[];
  env?(home: string): Record<string, string>;
  index?(place: Place, notes: Notes): Promise<unknown>;
  coldSearch?(query: string): string[];
  search(server: Server, query: string): Promise<unknown>;
  /** Returns once the note can be found. None of them commits it. */
  write(server: Server, name: string, content: string, place: Place): Promise<unknown>;
}

const entity = (name: string, text: string): object => ({ name, entityType: "note", observations: [text] });

export const PEERS = {
  qmd: {
    server: ["qmd", "mcp"],
    index: (place) => run(["qmd", "collection", "add", place.cwd, "--name", "notes"], place),
    coldSearch: (query) => ["qmd", "search", query, "-n", "10"],
    search: (server, query) => server.call("query", { searches: [{ type: "lex", query }], rerank: false }),
    write(_server, name, content, place) {
      Deno.writeTextFileSync(`${place.cwd}/${name}.md`, content);
      return run(["qmd", "update"], place);
    },
  },
  mcpvault: {
    server: ["mcpvault", "."],
    search: (server, query) => server.call("search_notes", { query, limit: 10 }),
    write: (server, name, content) => server.call("write_note", { path: `${name}.md`, content }),
  },
  "server-memory": {
    server: ["mcp-server-memory"],
    env: (home) => ({ MEMORY_FILE_PATH: `${home}/memory.jsonl` }),
    async index(place, notes) {
      const server = await startServer(["mcp-server-memory"], place);
      const entities = [...notes].map(([path, text]) => entity(path, text));
      for (let at = 0; at < entities.length; at += 1_000) {
        await server.call("create_entities", { entities: entities.slice(at, at + 1_000) });
      }
      await server.close();
    },
    search: (server, query) => server.call("search_nodes", { query }),
    write: (server, name, content) => server.call("create_entities", { entities: [entity(name, content)] }),
  },
  "basic-memory": {
    server: ["basic-memory", "mcp"],
    env: (home) => ({
      BASIC_MEMORY_HOME: `${home}/notes`,
      BASIC_MEMORY_AUTO_UPDATE: "false",
      BASIC_MEMORY_NO_PROMOS: "1",
      BASIC_MEMORY_CLOUD_PROMO_OPT_OUT: "true",
      BASIC_MEMORY_LOGFIRE_ENABLED: "false",
      // Keywords only, like the others. Its vectors have no off switch, so it is given no model to fetch.
      BASIC_MEMORY_DEFAULT_SEARCH_TYPE: "text",
      BASIC_MEMORY_SEMANTIC_EMBEDDING_MODEL: "none",
      HF_HUB_OFFLINE: "1",
    }),
    index: (place) => run(["basic-memory", "reindex", "--search"], place),
    coldSearch: (query) => ["basic-memory", "tool", "search-notes", query],
    search: (server, query) => server.call("search_notes", { query }),
    write: (server, title, content) => server.call("write_note", { title, content, directory: "written" }),
  },
} satisfies Record<string, Peer>;

export async function measurePeer(
  peer: Peer,
  scratch: string,
  bins: string[],
  notes: Notes,
  queries: Queries,
): Promise<Figures> {
  const home = newHome(scratch, bins);
  const place = { cwd: `${home.cwd}/notes`, env: { ...home.env, ...peer.env?.(home.cwd) } };
  writeNotes(place.cwd, notes);
  const { index, coldSearch } = peer;
  const firstIndexMs = index && await timed(() => index(place, notes));
  const cold = coldSearch &&
    await timeEach(queries.warmUp, (query) => run(coldSearch(query), place), COLD_SEARCH_LIMIT_MS);
  const startMs = await medianStart(peer.server, place, 3);

  const server = await startServer(peer.server, place);
  try {
    const search = (query: string): Promise<unknown> => peer.search(server, query);
    await timeEach(queries.warmUp, search, 2_000);
    const warm = await timeEach(queries.short, search, 8_000);
    const long = await timeEach(queries.long, search, 3_000);
    const write = await timeEach(
      turns(15),
      (turn) => peer.write(server, `written-${turn}`, `A note about marker${turn}x.\n`, place),
      3_000,
    );
    return { startMs, firstIndexMs, cold, warm, long, write, peakMiB: server.peakMiB() };
  } finally {
    await server.close();
  }
}
