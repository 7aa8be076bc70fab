// Runs the tests, and ends with a count taken from the runner's own report.
import { ROOT } from "./_bake.ts";

const report = Deno.makeTempFileSync({ suffix: ".xml" });
const args = [
  "test",
  "-A",
  "--no-check",
  "--parallel",
  `--junit-path=${report}`,
  ...Deno.args.length > 0 ? Deno.args : ["tests"],
];
const { success } = await new Deno.Command(Deno.execPath(), { args, cwd: ROOT }).spawn().status;
const xml = Deno.readTextFileSync(report);
Deno.removeSync(report);

const count = (tags: RegExp): number => xml.match(tags)?.length ?? 0;
const [failed, skipped] = [count(/<(failure|error)[ />]/g), count(/<skipped[ />]/g)];
const passed = count(/<testcase /g) - failed - skipped;
// A test file that does not load has no entry of its own.
console.log(
  `${passed} passed, ${success ? failed : Math.max(failed, 1)} failed${skipped ? `, ${skipped} skipped` : ""}`,
);
Deno.exit(success && passed > 0 ? 0 : 1);
