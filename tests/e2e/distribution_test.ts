import { unzipSync } from "fflate";
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { digest, encode, namesIn } from "../../core/base/files.ts";
import { VERSION } from "../../core/base/version.ts";
import { executableName, platformOf } from "../../scripts/compile.ts";
import { lay, Machine } from "../support/machine.ts";
import { needs } from "../support/needs.ts";

const script = (name) => fileURLToPath(new URL(`../../scripts/${name}`, import.meta.url));
/** With Deno itself as the base, compiling needs no download, and gives a program that is only Deno again. */
const NO_DOWNLOAD = { DENORT_BIN: Deno.execPath() };

async function task(name, args, env) {
  const command = new Deno.Command(Deno.execPath(), { args: ["run", "-A", script(name), ...args], env });
  const { success, stdout, stderr } = await command.output();
  assert.ok(success, new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout);
}

Deno.test(
  needs("noWine", "the compile step succeeds, and embeds the workers, their assets and the sandbox's flags"),
  async () => {
    await using machine = new Machine();
    await task("compile.ts", ["--output", `${machine.home}/compiled.exe`], NO_DOWNLOAD);
    const text = new TextDecoder("latin1").decode(Deno.readFileSync(`${machine.home}/compiled.exe`));
    for (const file of ["worker.js", "model_worker.js", "onnxruntime.bin"]) {
      assert.ok(text.includes(`"n":"${file}"`), file);
    }
    const { deny_net, deny_ffi, prompt } = JSON.parse(text.match(/"permissions":(\{"allow_env"[^}]*\})/)[1]);
    assert.deepEqual([deny_net.includes("169.254.169.254"), deny_ffi, prompt], [true, [], false]);
  },
);

Deno.test(needs("shell", "deno task install falls back to the portable build, and says so"), async () => {
  await using machine = new Machine();
  const prefix = `${machine.home}/my tools`;
  lay(prefix, { "bin/cabecao": "An older one" });
  assert.match(await task("install.ts", ["--prefix", prefix], NO_DOWNLOAD), /the portable build, because/);
  assert.equal((await machine.run(["init"], { program: `${prefix}/bin/cabecao` })).code, 0);
  assert.deepEqual([namesIn(`${prefix}/bin`), namesIn(`${prefix}/lib`)], [["cabecao"], ["cabecao"]]);
  lay(prefix, { "lib/cabecao/mine.md": "A clone or a brain may lie here" });
  await assert.rejects(task("install.ts", ["--prefix", prefix], NO_DOWNLOAD), /more than an earlier install/);
  assert.ok(namesIn(`${prefix}/lib/cabecao`).includes("mine.md"));
});

Deno.test(
  needs("shell program:npm", "the tarball runs in its sandbox, and its entry in a client needs no Node"),
  async () => {
    await using machine = new Machine();
    const modules = `${machine.home}/node_modules`;
    await task("package.ts", ["--output-dir", machine.home]);
    // Laid out as npm does when install scripts are off. scripts/check_clients.ts has npm itself do it.
    for (const folder of ["cabecao", "deno", "@deno/here"]) Deno.mkdirSync(`${modules}/${folder}`, { recursive: true });
    Deno.symlinkSync(Deno.execPath(), `${modules}/@deno/here/deno`);
    const unpack = ["xzf", `cabecao-${VERSION}.tgz`, "--strip-components=1", "-C", `${modules}/cabecao`];
    await machine.run(unpack, { program: "tar" });
    const { bin, dependencies } = JSON.parse(Deno.readTextFileSync(`${modules}/cabecao/package.json`));
    assert.deepEqual(dependencies, { deno: Deno.version.deno });
    const viaNode = { program: `${modules}/cabecao/${bin.cabecao}` };
    assert.equal((await machine.json(["sandbox"], viaNode)).code, 0);
    assert.equal((await machine.run(["no-such-command"], viaNode)).code, 2);
    const entry = JSON.parse((await machine.run(["install-client", "cursor", "--print"], viaNode)).stdout);
    const bare = { program: entry.mcpServers.cabecao.command, env: { PATH: "/nowhere" } };
    assert.equal((await machine.run(["--version"], bare)).stdout.trim(), VERSION);
  },
);

Deno.test("the .mcpb bundle holds the program that its manifest starts", async () => {
  await using machine = new Machine();
  lay(machine.home, { program: "Stands for an executable" });
  await task("mcpb.ts", ["--executable", `${machine.home}/program`, "--output-dir", machine.home]);
  const files = unzipSync(Deno.readFileSync(`${machine.home}/cabecao-${platformOf()}.mcpb`));
  const { server, version } = JSON.parse(new TextDecoder().decode(files["manifest.json"]));
  // On Windows, the client adds the ending.
  const command = `\${__dirname}/${server.entry_point.replace(/\.exe$/, "")}`;
  assert.deepEqual([version, server.mcp_config.command], [VERSION, command]);
  assert.deepEqual(files[server.entry_point], encode("Stands for an executable"));
});

const INSTALLERS = [
  { program: "sh", file: "install.sh", asset: executableName(platformOf()), name: "cabecao" },
  { program: "pwsh", file: "install.ps1", asset: executableName("windows-x64"), name: "cabecao.exe" },
];

for (const { program, file, asset, name } of INSTALLERS) {
  Deno.test(needs(`shell program:${program}`, `${file} installs only a download whose checksum matches`), async () => {
    await using machine = new Machine();
    const good = "#!/bin/sh\necho 1.2.3\n";
    const sums = `${"0".repeat(64)}  ${asset}.mcpb\n${await digest(encode(good))}  ${asset}\n`;
    const releases = {
      "latest/download": { SHA256SUMS: sums, [asset]: good },
      "download/v2.0.0": { SHA256SUMS: sums, [asset]: `${good}touch ran\n` },
      "download/v3.0.0": { SHA256SUMS: "", [asset]: good },
    };
    await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url }) => {
      const [, release, wanted] = url.match(/\/owner\/name\/releases\/(.*)\/(.*)/);
      const body = releases[release]?.[wanted];
      return new Response(body, { status: body === undefined ? 404 : 200 });
    });
    const env = {
      CABECAO_SERVER: `http://127.0.0.1:${server.addr.port}`,
      CABECAO_REPOSITORY: "owner/name",
      CABECAO_PREFIX: `${machine.home}/my tools`,
      POWERSHELL_TELEMETRY_OPTOUT: "1",
      POWERSHELL_UPDATECHECK: "Off",
      DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
    };
    const install = (more) => machine.run([script(file)], { program, env: { ...env, ...more } });
    assert.match((await install()).stdout, /Installed cabecao[^]*to your PATH/);
    const failures = [
      [{ CABECAO_VERSION: "v2.0.0" }, /checksum of \S+ is wrong/],
      [{ CABECAO_VERSION: "3.0.0" }, /does not list/],
      [{ CABECAO_VERSION: "4.0.0" }, /could not be downloaded/],
      [{ CABECAO_REPOSITORY: "" }, /set CABECAO_REPOSITORY/],
    ];
    for (const [more, message] of failures) {
      const { code, stderr } = await install(more);
      assert.equal(code, 1);
      assert.match(stderr.replace(/\s*\n +\| /g, " "), message);
    }
    assert.deepEqual(namesIn(`${env.CABECAO_PREFIX}/bin`), [name]);
    assert.equal(Deno.readTextFileSync(`${env.CABECAO_PREFIX}/bin/${name}`), good);
    assert.ok(!namesIn(machine.home).includes("ran"));
  });
}
