// Writes a bundle for Claude Desktop: deno task mcpb [--executable FILE] [--output-dir DIR]
// It holds a compiled executable for this platform, else the portable build.
import { type Zippable, zipSync } from "fflate";
import { parseArgs } from "node:util";
import { VERSION } from "../core/base/version.ts";
import { DESCRIPTION, DIST, report, scratchFolder, WINDOWS } from "./_script.ts";
import { buildPortable } from "./build.ts";
import { platformOf } from "./compile.ts";

const ENTRY_POINT = `server/cabecao${WINDOWS ? ".exe" : ""}`;
/** A zip entry that says that it was made on Unix keeps its file mode, in the upper half of its attributes. */
const UNIX_ZIP = 3;
const MODE_SHIFT = 16;

const MANIFEST = {
  manifest_version: "0.3",
  name: "cabecao",
  version: VERSION,
  description: DESCRIPTION,
  author: { name: "The cabecao project" },
  server: {
    type: "binary",
    entry_point: ENTRY_POINT,
    // The client adds `.exe` on Windows.
    mcp_config: { command: "${__dirname}/server/cabecao", args: ["mcp", "--brain", "${user_config.brain}"] },
  },
  tools_generated: true,
  prompts_generated: true,
  user_config: {
    brain: {
      type: "directory",
      title: "Brain",
      description: "The folder that `cabecao init` made or adopted, or a git clone of it.",
      default: "${HOME}/cabecao",
      required: true,
    },
  },
  compatibility: { platforms: [WINDOWS ? "win32" : Deno.build.os] },
};

function entriesOf(folder: string, prefix = ""): Zippable {
  const entries: Zippable = {};
  for (const { name, isDirectory } of Deno.readDirSync(`${folder}/${prefix}`)) {
    const path = prefix + name;
    if (isDirectory) Object.assign(entries, entriesOf(folder, `${path}/`));
    else {
      const attrs = Deno.statSync(`${folder}/${path}`).mode! << MODE_SHIFT;
      entries[path] = [Deno.readFileSync(`${folder}/${path}`), { os: UNIX_ZIP, attrs }];
    }
  }
  return entries;
}

await report(async () => {
  const { values } = parseArgs({
    options: { executable: { type: "string" }, "output-dir": { type: "string", default: DIST } },
  });
  using scratch = scratchFolder();
  Deno.mkdirSync(`${scratch.path}/server`);
  if (values.executable) Deno.copyFileSync(values.executable, `${scratch.path}/${ENTRY_POINT}`);
  else if (WINDOWS) throw new Error("On Windows a bundle needs a compiled executable. Name one with --executable.");
  else await buildPortable(`${scratch.path}/server`, false);
  Deno.writeTextFileSync(`${scratch.path}/manifest.json`, JSON.stringify(MANIFEST, null, 2) + "\n");
  const path = `${values["output-dir"]}/cabecao-${platformOf()}.mcpb`;
  Deno.mkdirSync(values["output-dir"], { recursive: true });
  Deno.writeFileSync(path, zipSync(entriesOf(scratch.path)));
  return `Wrote ${path}`;
});
