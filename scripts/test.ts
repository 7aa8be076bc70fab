// Runs the tests, and ends with a count taken from the runner's own report.
import { ROOT } from "./_bake.ts";

const report = Deno.makeTempFileSync({ suffix: ".xml" });
const selection = Deno.args.length > 0 ? Deno.args : ["tests"];
const args = ["test", "-A", "--no-check", "--parallel", `--junit-path=${report}`, ...selection];
const { success } = await new Deno.Command(Deno.execPath(), { args, cwd: ROOT }).spawn().status;
const xml = Deno.readTextFileSync(report);
Deno.removeSync(report);

const count = (tags: RegExp): number => xml.match(tags)?.length ?? 0;
const failed = count(/<(failure|error)[ />]/g);
const skipped = count(/<skipped[ />]/g);
const passed = count(/<testcase /g) - failed - skipped;
// A test file that does not load has no entry of its own.
const failures = success ? failed : Math.max(failed, 1);
console.log(`${passed} passed, ${failures} failed${skipped ? `, ${skipped} skipped` : ""}`);
Deno.exit(success && passed > 0 ? 0 : 1);
