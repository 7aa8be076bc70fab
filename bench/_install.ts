// Installs the peers into a folder, from the registries that npm, pip and micromamba are set up to use.
import { existsSync } from "node:fs";
import { run } from "./_measure.ts";

const NPM_PEERS = ["@bitbonsai/mcpvault@0.16.0", "@tobilu/qmd@2.8.3", "@modelcontextprotocol/server-memory@2026.8.31"];
const BASIC_MEMORY = "basic-memory==0.24.1";

function installer(folder: string, bins: string[] = []): (...words: string[]) => Promise<string> {
  const env = { ...Deno.env.toObject(), PATH: [...bins, Deno.env.get("PATH")].join(":") };
  return (...words) => run(words, { cwd: folder, env });
}

/** A folder for PATH with a recent enough program: none when the machine has one, else conda-forge's. */
async function findRuntime(folder: string, check: string[], condaPackage: string): Promise<string[]> {
  const prefix = `${folder}/${condaPackage.split("=")[0]}`;
  const install = installer(folder);
  if (existsSync(prefix)) return [`${prefix}/bin`];
  // The check fails when the program is missing or too old.
  const isRecentEnough = await install(...check).then(() => true, () => false);
  if (isRecentEnough) return [];
  await install("micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", condaPackage).catch((cause) => {
    throw new Error(`The peers need ${condaPackage.replace("=", " ")} or newer, or micromamba to fetch it.`, { cause });
  });
  return [`${prefix}/bin`];
}

/** Gives the folders to put on PATH. */
export async function installNpmPeers(folder: string): Promise<string[]> {
  const node = await findRuntime(
    folder,
    ["node", "-e", "process.exit(+(parseInt(process.versions.node) < 22))"],
    "nodejs=22",
  );
  const bin = `${folder}/npm/node_modules/.bin`;
  if (!existsSync(`${bin}/qmd`)) {
    console.error("Installing the npm peers…");
    // Their install scripts only fetch or build a model runner, which keyword search does not use.
    await installer(folder, node)("npm", "install", "--prefix", "npm", "--ignore-scripts", "--no-audit", ...NPM_PEERS);
  }
  return [bin, ...node];
}

export async function installBasicMemory(folder: string): Promise<string[]> {
  const bin = `${folder}/venv/bin`;
  if (!existsSync(`${bin}/basic-memory`)) {
    console.error("Installing basic-memory…");
    const python = await findRuntime(
      folder,
      ["python3", "-c", "import sys; sys.exit(sys.version_info < (3, 12))"],
      "python=3.12",
    );
    const install = installer(folder, python);
    await install("python3", "-m", "venv", "venv");
    await install(`${bin}/pip`, "install", "-q", "uv");
    await install(`${bin}/python`, "-m", "uv", "pip", "install", "-q", "--compile-bytecode", BASIC_MEMORY);
  }
  return [bin];
}
