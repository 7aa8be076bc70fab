// A contained agent cannot start a server that sees the brain. It starts a relay, which carries bytes to one outside.
import type { ServerEntry } from "../../../core/features/consolidate/agents.ts";

/** A client restarts its server now and then. It has no need of many, and they run beyond the container's limits. */
const MOST_SERVERS = 4;
const WIND_DOWN_MS = 10_000;

/** Where the socket is, inside the container. */
export const relaySocket = (id: string): string => `/run/cabecao/${id}.sock`;

/** Unlike `readable`, this leaves the connection open at the end of input, for the replies that are still due. */
async function* received(connection: Deno.Conn): AsyncGenerator<Uint8Array> {
  const buffer = new Uint8Array(64 * 1024);
  for (let count; (count = await connection.read(buffer).catch(() => null)) !== null;) yield buffer.slice(0, count);
}

/** The outer end: a server for each connection. Disposing of it waits for the writes that they have in hand. */
export function serveRelay(socket: string, { command, args, env }: ServerEntry): AsyncDisposable {
  const listener = Deno.listen({ transport: "unix", path: socket });
  const servers = new Set<Deno.ChildProcess>();
  async function serve(connection: Deno.Conn): Promise<void> {
    if (servers.size >= MOST_SERVERS) return connection.close();
    const pipes = { stdin: "piped", stdout: "piped", stderr: "null" } as const;
    // Detached, so that Ctrl-C does not cut a write short.
    const server = new Deno.Command(command, { args, env, detached: true, ...pipes }).spawn();
    servers.add(server);
    ReadableStream.from(received(connection)).pipeTo(server.stdin).catch(() => {});
    server.stdout.pipeTo(connection.writable).catch(() => {});
    await server.status;
    servers.delete(server);
  }
  (async (): Promise<void> => {
    for await (const connection of listener) serve(connection).catch(() => connection.close());
  })().catch(() => {});
  return {
    async [Symbol.asyncDispose](): Promise<void> {
      listener.close();
      const timer = setTimeout(() => servers.forEach((server) => server.kill("SIGKILL")), WIND_DOWN_MS);
      await Promise.all([...servers].map(({ status }) => status));
      clearTimeout(timer);
    },
  };
}

/** The inner end. */
export async function relayStdio(id: string): Promise<void> {
  const connection = await Deno.connect({ transport: "unix", path: relaySocket(id) });
  Deno.stdin.readable.pipeTo(connection.writable, { preventClose: true }).then(() => connection.closeWrite())
    .catch(() => {});
  await connection.readable.pipeTo(Deno.stdout.writable);
}
