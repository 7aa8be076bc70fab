// Tests the Windows build under Wine, which it sets up if need be: deno task test:windows [FILE…]
import { fileURLToPath } from "node:url";
import { parentOf, removeAll, statOf } from "../core/base/files.ts";
import { Git } from "../core/base/git/git.ts";
import { ROOT } from "./_bake.ts";
import { runDeno } from "./_bundle.ts";
import { report } from "./_script.ts";
import { buildPortable } from "./build.ts";
import { DRIVE_C, inTree, startWine, succeeds } from "./wine/root.ts";
import { setUpWine, WINDOWS_DENO } from "./wine/set_up.ts";

const CHECKOUT = `${DRIVE_C}/cabecao`;
/** These run on this side, since only here can a test type into Wine's console. */
const CONSOLE_TESTS = "tests/wine";
const TEST_RUNNER = ["run", "-A", "scripts/test.ts"];

/** Lays the source on `C:` as it is, with its packages and a Windows build. */
async function buildOnDriveC(): Promise<void> {
  const git = new Git(fileURLToPath(ROOT), { git: "git", env: Deno.env.toObject() });
  const paths = await git.records(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  removeAll(CHECKOUT);
  for (const path of paths.filter((path) => statOf(`${git.root}/${path}`))) {
    Deno.mkdirSync(parentOf(`${CHECKOUT}/${path}`), { recursive: true });
    Deno.copyFileSync(`${git.root}/${path}`, `${CHECKOUT}/${path}`);
  }
  await runDeno(["install", "--quiet", "--frozen", "--os=win32"], { env: { DENO_DIR: `${DRIVE_C}/deno/cache` } });
  await buildPortable(`${CHECKOUT}/dist`, false, { windows: true, runtime: WINDOWS_DENO });
}

function testOnWindows(files: string[]): Promise<boolean> {
  const env = { DENO_DIR: "C:\\deno\\cache", NO_COLOR: "1", UNDER_WINE: "1" };
  return succeeds(inTree(["wine", "deno", ...TEST_RUNNER, ...files], { folder: "cabecao", env }));
}

function testAtConsole(files: string[]): Promise<boolean> {
  return succeeds([Deno.execPath(), ...TEST_RUNNER, ...files], { cwd: ROOT, env: { WINE_IS_RUNNING: "1" } });
}

await report(async () => {
  await setUpWine();
  await using _wine = await startWine();
  await buildOnDriveC();

  const selection = Deno.args.length > 0 ? Deno.args : [CONSOLE_TESTS, "tests/e2e"];
  const atConsole = selection.filter((path) => path.startsWith(CONSOLE_TESTS));
  const onWindows = selection.filter((path) => !atConsole.includes(path));
  const consolePassed = atConsole.length === 0 || await testAtConsole(atConsole);
  const windowsPassed = onWindows.length === 0 || await testOnWindows(onWindows);
  if (!consolePassed || !windowsPassed) throw new Error("The Windows build failed under Wine.");
  return "The Windows build passed under Wine.";
});
