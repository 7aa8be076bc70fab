// What the launcher's parts are given, for tests that call them in this process.
import { osFolder } from "../../cli/launcher/os_paths.ts";
import { lay } from "./machine.ts";

export const USER = { kind: "user", client: "cli" };
export const AGENT = { kind: "agent", client: "tester" };

/** A temporary home folder that holds these files. `launch` gives a launch by the user in it, with no program on PATH. */
export function tempHome(files = {}) {
  const home = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "cabecao-test-" }));
  lay(home, files);
  const host = {
    home,
    cwd: home,
    configDir: osFolder("config", home, {}),
    cacheDir: osFolder("cache", home, {}),
    machine: "test",
    executable: `${home}/bin/cabecao`,
    git: `${home}/bin/git`,
    env: { PATH: `${home}/bin` },
  };
  return {
    home,
    host,
    launch: (fields) => ({ profile: "none", args: {}, paths: {}, identity: USER, host, ...fields }),
    [Symbol.dispose]: () => Deno.removeSync(home, { recursive: true }),
  };
}

/** Replaces a property until the result is disposed of. */
export function stub(object, name, replacement) {
  const original = object[name];
  object[name] = replacement;
  return { [Symbol.dispose]: () => object[name] = original };
}
