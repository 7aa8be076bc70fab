// Writes the npm tarball, with npm: deno task package [--offline] [--output-dir DIR]
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { namesIn } from "../core/base/files.ts";
import { VERSION } from "../core/base/version.ts";
import { ROOT } from "./_bake.ts";
import { bundle } from "./_bundle.ts";
import { batchFile, nodeLauncher, shellLauncher } from "./_launchers.ts";
import { DESCRIPTION, DIST, report, scratchFolder, WINDOWS } from "./_script.ts";

const MANIFEST = {
  name: "cabecao",
  version: VERSION,
  description: DESCRIPTION,
  keywords: ["mcp", "memory", "markdown", "obsidian", "git"],
  type: "module",
  bin: { cabecao: "bin.cjs" },
  engines: { node: ">=18" },
  // The very runtime that made the bundle: the sandbox rests on options that it calls unstable.
  dependencies: { deno: Deno.version.deno },
};

await report(async () => {
  const { values } = parseArgs({
    options: { offline: { type: "boolean", default: false }, "output-dir": { type: "string", default: DIST } },
  });
  using scratch = scratchFolder();
  await bundle(`${scratch.path}/lib`);
  const launchers = {
    "bin.cjs": nodeLauncher(values.offline),
    // Clients' entries and the schedule name one of these two.
    "cabecao": shellLauncher("npm", values.offline),
    "cabecao.cmd": batchFile('node "%~dp0bin.cjs"'),
  };
  for (const [name, text] of Object.entries(launchers)) {
    Deno.writeTextFileSync(`${scratch.path}/${name}`, text, { mode: 0o755 });
  }
  Deno.writeTextFileSync(`${scratch.path}/package.json`, JSON.stringify(MANIFEST, null, 2) + "\n");
  for (const name of namesIn(resolve(DIST, "..")).filter((name) => /^(README|LICEN[CS]E)/.test(name))) {
    Deno.copyFileSync(new URL(name, ROOT), `${scratch.path}/${name}`);
  }
  const folder = resolve(values["output-dir"]);
  Deno.mkdirSync(folder, { recursive: true });
  const args = ["pack", "--loglevel=error", `--pack-destination=${folder}`];
  const npm = new Deno.Command(WINDOWS ? "npm.cmd" : "npm", { args, cwd: scratch.path, stderr: "inherit" });
  if (!npm.outputSync().success) throw new Error("npm pack failed.");
  return `Wrote ${folder}/cabecao-${VERSION}.tgz`;
});
