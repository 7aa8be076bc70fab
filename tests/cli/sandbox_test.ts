// Each test asks the runtime what a script may do. Nothing is tried, so a broken guard harms nothing.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { runThread, sandboxedWorker } from "../../cli/launcher/sandbox.ts";
import { runtimeFlags } from "../../scripts/_bundle.ts";
import { nodeLauncher, shellLauncher, windowsLauncher } from "../../scripts/_launchers.ts";
import { tempHome } from "../support/launch.ts";

const NOTHING = { read: [], write: [], run: [], net: [] };
const LOOPBACK = "127.0.0.1:9";

/** A script that hands `report` the names of those permissions that it holds. */
function reportingScript(permissions, report) {
  return `const held = Object.entries(${JSON.stringify(permissions)})
    .filter(([, descriptor]) => Deno.permissions.querySync(descriptor).state === "granted")
    .map(([name]) => name);
  ${report}`;
}

/** A folder with a script that serves as a worker and as the thread `reporter`, and permissions to give it. */
function reporter() {
  const place = tempHome();
  const notes = `${place.home}/notes`;
  const asked = {
    read: { name: "read", path: notes },
    readElsewhere: { name: "read", path: `${place.home}/other` },
    write: { name: "write", path: notes },
    writeElsewhere: { name: "write", path: `${place.home}/other` },
    run: { name: "run", command: Deno.execPath() },
    net: { name: "net", host: LOOPBACK },
    env: { name: "env", variable: "HOME" },
    sys: { name: "sys", kind: "hostname" },
    ffi: { name: "ffi", path: notes },
    import: { name: "import", host: LOOPBACK },
  };
  const report = `self.onmessage = ({ ports: [port = self] }) => {
    port.onmessage = () => self.postMessage("ended");
    port.postMessage(held);
  };`;
  Deno.writeTextFileSync(`${place.home}/reporter.js`, reportingScript(asked, report));
  const script = pathToFileURL(`${place.home}/reporter.js`).href;
  return {
    ...place,
    script,
    code: { threads: new Map([["reporter", script]]), readable: [], variables: [] },
    permissions: { read: [notes], write: [notes], run: [Deno.execPath()], net: [LOOPBACK] },
  };
}

function nextMessage(target) {
  return new Promise((resolve) => target.onmessage = ({ data }) => resolve(data));
}

async function heldByWorker({ script, code }, permissions) {
  const worker = sandboxedWorker(script, code, permissions);
  worker.postMessage(null);
  return await nextMessage(worker).finally(() => worker.terminate());
}

Deno.test("a worker holds what its profile lists, and no variable, system fact, library or import", async () => {
  using setup = reporter();
  assert.deepEqual(await heldByWorker(setup, setup.permissions), ["read", "write", "run", "net"]);
});

Deno.test("an empty list grants nothing", async () => {
  using setup = reporter();
  assert.deepEqual(await heldByWorker(setup, NOTHING), []);
});

Deno.test("a thread reaches its worker's files, but not its programs or hosts", async () => {
  using setup = reporter();
  const { port1, port2 } = new MessageChannel();
  const ended = runThread(setup.code, setup.permissions, "reporter", port2);
  const held = await nextMessage(port1);
  port1.postMessage("end");
  await ended;
  port1.close();
  assert.deepEqual(held, ["read", "write"]);
});

Deno.test("a thread is started only by its name, and with a port", async () => {
  using setup = reporter();
  const { port1, port2 } = new MessageChannel();
  port1.postMessage("end");
  await assert.rejects(runThread(setup.code, NOTHING, setup.script, port2), /no such thread/);
  await assert.rejects(runThread(setup.code, NOTHING, "reporter", "not a port"), /no such thread/);
  port1.close();
});

function heldUnderFlags({ offline }) {
  using place = tempHome();
  const asked = {
    writeHome: { name: "write", path: place.home },
    writeSystem: { name: "write", path: "/etc/cabecao" },
    writeMacSystem: { name: "write", path: "/private/etc/cabecao" },
    hostname: { name: "sys", kind: "hostname" },
    interfaces: { name: "sys", kind: "networkInterfaces" },
    loopback: { name: "net", host: LOOPBACK },
    metadata: { name: "net", host: "169.254.169.254" },
    ffi: { name: "ffi", path: place.home },
  };
  const script = `${place.home}/reporter.js`;
  Deno.writeTextFileSync(script, reportingScript(asked, "console.log(JSON.stringify(held));"));
  const args = ["run", ...runtimeFlags({ windows: false, offline }), script];
  const { stdout } = new Deno.Command(Deno.execPath(), { args }).outputSync();
  return JSON.parse(new TextDecoder().decode(stdout));
}

Deno.test("the launcher itself is kept from system folders, metadata addresses and libraries", () => {
  assert.deepEqual(heldUnderFlags({ offline: false }), ["writeHome", "hostname", "loopback"]);
});

Deno.test("an offline build has no network at all", () => {
  assert.deepEqual(heldUnderFlags({ offline: true }), ["writeHome", "hostname"]);
});

Deno.test("every launcher script passes those flags, and refuses remote modules", () => {
  const scripts = [
    { windows: false, text: shellLauncher("beside", true) },
    { windows: true, text: windowsLauncher(true) },
    { windows: true, text: nodeLauncher(true).replaceAll("\\\\", "\\") },
  ];
  for (const { windows, text } of scripts) {
    // `--deny-import` alone leaves Deno's default registries allowed.
    const flags = [...runtimeFlags({ windows, offline: true }), "--deny-import", "--no-remote", "--no-npm"];
    assert.deepEqual(flags.filter((flag) => !text.includes(flag)), []);
  }
});

// In a compiled executable, `import()` reads any file on the disk, whatever a worker's permissions say.
Deno.test("the program computes the name of no module but those in its own folders", () => {
  const root = new URL("../../", import.meta.url);
  const computed = ["cli", "core", "mcp"].flatMap((folder) =>
    readdirSync(new URL(folder, root), { recursive: true })
      .map((path) => `${folder}/${path.replaceAll("\\", "/")}`)
      .filter((path) => path.endsWith(".ts"))
      .filter((path) => /\bimport\((?!\s*"[^"]+"\s*[,)]|\))/.test(Deno.readTextFileSync(new URL(path, root))))
  );
  assert.deepEqual(computed, ["core/base/modules_in.ts"]);
});
