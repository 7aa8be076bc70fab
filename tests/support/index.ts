import { NoteIndex } from "../../core/store/index/mod.ts";
import { search } from "../../core/store/search/mod.ts";

export const DAY = "2026-06-15";

/** A temporary folder of notes with an index that is already fresh. */
export async function indexed(files: Record<string, string | Uint8Array>, { watch = false } = {}) {
  const root = Deno.makeTempDirSync({ prefix: "cabecao-index-" });
  const options = { root, stateDir: `${root}/.cabecao`, scope: { noteDirs: ["."], generated: ["index.md"] }, watch };
  const write = (path: string, content: string | Uint8Array) => {
    Deno.mkdirSync(`${root}/${path}`.replace(/[^/]*$/, ""), { recursive: true });
    Deno.writeFileSync(`${root}/${path}`, typeof content === "string" ? new TextEncoder().encode(content) : content);
  };
  for (const [path, content] of Object.entries(files)) write(path, content);
  Deno.mkdirSync(options.stateDir);
  const index = new NoteIndex(options);
  await index.refresh();
  const ask = (query: string, request = {}) => search(index, { query, limit: 10, day: DAY, ...request });
  const paths = (query: string, request = {}) => ask(query, request).hits.map((hit) => hit.row.path);
  return {
    root,
    options,
    index,
    write,
    ask,
    paths,
    async fresh(query: string) {
      await index.refresh();
      return paths(query);
    },
    [Symbol.dispose]() {
      index.close();
      Deno.removeSync(root, { recursive: true });
    },
  };
}

let serial = 0;

/** A note with a cabecao id, so that its type and dates count. */
export function managed(properties: object, body = "") {
  serial++;
  const id = `01J${String(serial).padStart(23, "0")}`;
  const lines = Object.entries({ id, ...properties }).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  return `---\n${lines.join("\n")}\n---\n\n${body}\n`;
}
