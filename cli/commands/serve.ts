import { Problem } from "../../core/base/problem.ts";
import { startServer } from "../../mcp/http/mod.ts";
import { formatAddress } from "../../mcp/http/service/address.ts";
import { hashPassword } from "../../mcp/http/service/passwords.ts";
import type { Cli, Command } from "../command.ts";
import { printJson, printLine } from "../output.ts";

const serve: Command = {
  name: "serve",
  summary: "Serve brains over HTTP, to clients that cannot start a process.",
  details: "Users sign in with OAuth. It does no TLS: put a proxy in front. The file lists `users`, each with a " +
    "`name`, a `password` and `brains`.",
  group: "Serve",
  profile: "serve",
  options: [
    { name: "config", value: "file", description: "The YAML file of users and their brains" },
    { name: "listen", value: "host:port", description: "Where to listen (default: 127.0.0.1:2020)" },
  ],
  examples: ["cabecao serve --config serve.yaml", "cabecao serve --config serve.yaml --listen 127.0.0.1:8080"],
  async run(_args, cli) {
    const launcher = cli.host.launcher.serve;
    const stopped = launcher.untilStopped();
    const server = startServer({ config: await launcher.config(), host: cli.host, output: printJson });
    if (Deno.stderr.isTerminal()) printLine(Deno.stderr, `Connect clients to ${server.origin}/mcp. Ctrl-C stops.`);
    await stopped;
    await server.stop();
    return {};
  },
};

const check: Command = {
  name: "serve check",
  summary: "Name every problem in a file for `serve`, or show who would get what.",
  group: "Serve",
  profile: "serve-setup",
  arguments: [{ name: "file", description: "The file to check" }],
  examples: ["cabecao serve check serve.yaml"],
  async run(_args, cli) {
    const config = await cli.host.launcher.serve.config();
    const users = config.users.map(({ name, readOnly, brains }) => ({
      name,
      read_only: readOnly,
      brains: brains.map(({ name, root }) => ({ address: `/mcp/${encodeURIComponent(name)}`, folder: root })),
    }));
    const listen = formatAddress(config.listen);
    const text = [
      `The file is valid. It listens on ${listen}${config.url ? `, behind ${config.url}` : ""}.`,
      ...users.flatMap(({ name, read_only, brains }) => [
        `${cli.style.bold(name)}${read_only ? " (read-only)" : ""}`,
        ...brains.map(({ address, folder }) => `  ${address}  ${cli.style.dim(folder)}`),
      ]),
    ].join("\n");
    return { data: { listen, url: config.url ?? null, users }, text };
  },
};

async function readPassword({ terminal }: Cli): Promise<string> {
  if (!Deno.stdin.isTerminal()) {
    const piped = await new Response(Deno.stdin.readable).text();
    return piped.replace(/\r?\n$/, "");
  }
  const password = await terminal.ask("Password:", { hidden: true });
  if (!password) return "";
  const repeated = await terminal.ask("Again:", { hidden: true });
  if (repeated === password) return password;
  throw new Problem("invalid_argument", "The two passwords differ.", "Run it again.");
}

const hash: Command = {
  name: "serve hash-password",
  summary: "Make the value of a user's `password`.",
  details: "It asks at the terminal, or reads one line from a pipe.",
  group: "Serve",
  profile: "serve-setup",
  examples: ["cabecao serve hash-password", "cabecao serve hash-password < password.txt"],
  async run(_args, cli) {
    const hash = await hashPassword(await readPassword(cli));
    return { data: { hash }, text: hash };
  },
};

export default [serve, check, hash];
