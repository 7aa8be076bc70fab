// Packs a brain and its remote into one zip file, and unpacks them on another machine.
import { unzipSync, zipSync } from "fflate";
import { valueAt } from "./json.ts";
import type { Machine } from "./machine.ts";

/** The key is a secret, and is made again when it is missing. Git's sample hooks are only weight. */
const LEFT_OUT = /\/confirm\.key$|\.git\/hooks$/;

/** Folders are entries too, ending in a slash: git needs some that are empty. */
function readFolder(home: string, folder: string): Record<string, Uint8Array> {
  const files: Record<string, Uint8Array> = { [`${folder}/`]: new Uint8Array() };
  for (const { name, isDirectory } of Deno.readDirSync(`${home}/${folder}`)) {
    const path = `${folder}/${name}`;
    if (LEFT_OUT.test(path)) continue;
    if (isDirectory) Object.assign(files, readFolder(home, path));
    else files[path] = Deno.readFileSync(`${home}/${path}`);
  }
  return files;
}

async function refuseLeaks(machine: Machine, files: Record<string, Uint8Array>): Promise<void> {
  const texts = new Map([["git's objects", await machine.git("cat-file", "--batch-all-objects", "--batch")]]);
  for (const [path, bytes] of Object.entries(files)) {
    // Objects are compressed, and in noise a short host name turns up by chance.
    if (!path.includes("/objects/")) texts.set(path, `${path}\n${new TextDecoder().decode(bytes)}`);
  }
  const hostname = new RegExp(`(?<![^\\s"@/-])${RegExp.escape(Deno.hostname())}(?![^\\s">:./-])`);
  for (const [path, text] of texts) {
    const hasPath = text.includes(machine.home) || text.includes(machine.executable);
    if (hasPath || hostname.test(text)) throw new Error(`This machine's name or one of its paths is in ${path}.`);
  }
  const scan = await machine.asAgent(["scan", "--history"]);
  if (scan.code !== 0) throw new Error(`The scanner objects: ${JSON.stringify(valueAt(scan.json, "data"))}`);
}

export async function packBrain(machine: Machine): Promise<Uint8Array> {
  // One pack is much smaller than a file for each object.
  for (const repository of [".", "../remote.git"]) await machine.git("-C", repository, "repack", "-adqn");
  const files = { ...readFolder(machine.home, "brain"), ...readFolder(machine.home, "remote.git") };
  await refuseLeaks(machine, files);
  return zipSync(files, { level: 9 });
}

export function unpackBrain(machine: Machine, archive: Uint8Array): void {
  for (const [path, bytes] of Object.entries(unzipSync(archive))) {
    if (path.endsWith("/")) Deno.mkdirSync(`${machine.home}/${path}`, { recursive: true });
    else machine.write(path, bytes);
  }
}
