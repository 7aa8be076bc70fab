// A contained agent cannot start a server that sees the brain. It starts a relay, which carries bytes to one outside.
import { warn } from "../../../core/base/warn.ts";
import type { ServerEntry } from "../../../core/features/consolidate/agents.ts";

/** A client restarts its server now and then. It has no need of many, and they run beyond the container's limits. */
const MAX_SERVERS = 4;
const SHUTDOWN_MS = 10_000;

/** Where the socket is, inside the container. */
export const relaySocket = (id: string): string => `/run/cabecao/${id}.sock`;

/** A copy fails when the client or the server goes away. The other one then sees its input end, which says it all. */
function ignoreDisconnect(): void {}

/** Unlike `readable`, this leaves the connection open at the end of input, for the replies that are still due. */
async function* received(connection: Deno.Conn): AsyncGenerator<Uint8Array> {
  const buffer = new Uint8Array(64 * 1024);
  while (true) {
    // A connection that was reset or closed has ended like any other.
    const count = await connection.read(buffer).catch(() => null);
    if (count === null) return;
    yield buffer.slice(0, count);
  }
}

/** The outer end: a server for each connection. Disposing of it waits for the writes that they have in hand. */
export function serveRelay(socket: string, { command, args, env }: ServerEntry): AsyncDisposable {
  const listener = Deno.listen({ transport: "unix", path: socket });
  const servers = new Set<Deno.ChildProcess>();

  async function serve(connection: Deno.Conn): Promise<void> {
    if (servers.size >= MAX_SERVERS) return connection.close();
    const pipes = { stdin: "piped", stdout: "piped", stderr: "null" } as const;
    // Detached, so that Ctrl-C does not cut a write short.
    const server = new Deno.Command(command, { args, env, detached: true, ...pipes }).spawn();
    servers.add(server);
    ReadableStream.from(received(connection)).pipeTo(server.stdin).catch(ignoreDisconnect);
    server.stdout.pipeTo(connection.writable).catch(ignoreDisconnect);
    await server.status;
    servers.delete(server);
  }

  /** Ends when the listener is closed. */
  async function acceptConnections(): Promise<void> {
    for await (const connection of listener) {
      serve(connection).catch((error) => {
        warn("A server for the agent could not be started", error);
        connection.close();
      });
    }
  }

  acceptConnections().catch((error) => warn("The agent can no longer reach its server", error));
  return {
    async [Symbol.asyncDispose](): Promise<void> {
      listener.close();
      const timer = setTimeout(() => servers.forEach((server) => server.kill("SIGKILL")), SHUTDOWN_MS);
      await Promise.all([...servers].map(({ status }) => status));
      clearTimeout(timer);
    },
  };
}

/** The inner end. */
export async function relayStdio(id: string): Promise<void> {
  const connection = await Deno.connect({ transport: "unix", path: relaySocket(id) });
  Deno.stdin.readable.pipeTo(connection.writable, { preventClose: true }).then(() => connection.closeWrite())
    .catch(ignoreDisconnect);
  await connection.readable.pipeTo(Deno.stdout.writable);
}
