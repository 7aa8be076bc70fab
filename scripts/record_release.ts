// Records a release in tests/releases/NAME/, for tests/e2e/promises_test.ts to hold every later one against.
// Run it once for each release: deno task record-release EXECUTABLE NAME
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { packBrain } from "./release/archive.ts";
import { recordInterface } from "./release/interface.ts";
import { Machine } from "./release/machine.ts";
import { recordManifest } from "./release/manifest.ts";
import { Recorder } from "./release/recorder.ts";
import { writeBrain } from "./release/write_brain.ts";

const RELEASES = new URL("../tests/releases/", import.meta.url);

function writeJson(file: URL, value: object): void {
  Deno.writeTextFileSync(file, JSON.stringify(value, null, 2) + "\n");
}

async function recordRelease(executable: string, folder: URL): Promise<void> {
  using machine = new Machine(executable);
  await writeBrain(new Recorder(machine));
  const manifest = await recordManifest(machine);
  const archive = await packBrain(machine);
  const contracts = await recordInterface(executable);

  Deno.mkdirSync(folder, { recursive: true });
  Deno.writeFileSync(new URL("brain.zip", folder), archive);
  writeJson(new URL("manifest.json", folder), manifest);
  writeJson(new URL("interface.json", folder), contracts);
  // Left as they are, the files would fail `deno task check`.
  await new Deno.Command(Deno.execPath(), { args: ["fmt", "--quiet", "."], cwd: folder }).spawn().status;
}

const [executable, name] = Deno.args;
if (Deno.args.length !== 2 || !/^\w[\w.-]*$/.test(name)) {
  console.error("Usage: deno task record-release EXECUTABLE NAME");
  Deno.exit(2);
}
const folder = new URL(`${name}/`, RELEASES);
if (existsSync(folder)) {
  console.error(`tests/releases/${name}/ exists. A record is a promise, so it is never replaced.`);
  Deno.exit(1);
}
await recordRelease(resolve(executable), folder);
console.log(`Recorded tests/releases/${name}/`);
