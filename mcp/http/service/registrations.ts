// The apps that have registered, in a file that outlives the process. It holds no token, and no secret but as a hash.
import type { DatabaseSync } from "node:sqlite";
import * as z from "zod";
import { openDatabase } from "../../../core/base/database.ts";
import { parentOf } from "../../../core/base/files.ts";
import { parseJson } from "../../../core/base/json.ts";
import { toProblem } from "../../../core/base/problem.ts";
import { RETENTION } from "./limits.ts";
import type { Service } from "./service.ts";

const registration = z.object({
  id: z.string(),
  name: z.string().optional(),
  redirectUris: z.array(z.string()),
  /** Absent when the app has no secret. */
  secretHash: z.string().optional(),
});
export type Registration = z.infer<typeof registration>;

/** `user` is who last signed in through the app, or "" while nobody has. A row's id is its place in order of use. */
const SCHEMA = `
  PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
  CREATE TABLE IF NOT EXISTS clients (id TEXT UNIQUE NOT NULL, user TEXT NOT NULL, saved REAL NOT NULL, json TEXT NOT NULL);
  CREATE INDEX IF NOT EXISTS clients_by_user ON clients (user);
`;
const NOBODY = "";

/** A server that cannot keep the file still serves, and says in its log that a restart will forget the apps. */
function open(service: Service): DatabaseSync {
  const file = service.config.registrationsFile;
  let reason = "The default folder lies in a brain.";
  try {
    if (file !== undefined) {
      Deno.mkdirSync(parentOf(file), { recursive: true, mode: 0o700 });
      Deno.openSync(file, { write: true, create: true, mode: 0o600 }).close();
      return openDatabase(file, SCHEMA);
    }
  } catch (error) {
    reason = toProblem(error).message;
  }
  service.log("registrations_not_kept", { reason, next_step: "Set `state_dir` to a folder that it may write to." });
  return openDatabase(":memory:", SCHEMA);
}

export class Registrations {
  #opened?: DatabaseSync;

  constructor(private readonly service: Service) {}

  /** Opens the file, unless a request has done so already. */
  open(): DatabaseSync {
    this.#opened ??= open(this.service);
    return this.#opened;
  }

  get(id: string): Registration | undefined {
    const expired = this.service.now() - RETENTION.unusedClients.ttlMs;
    const sql = "SELECT json FROM clients WHERE id = ? AND (user != ? OR saved > ?)";
    const row = this.open().prepare(sql).get(id, NOBODY, expired);
    return row && registration.safeParse(parseJson(String(row.json))).data;
  }

  /** Anyone may register, and so push out older apps, but only those through which nobody has signed in. */
  add(app: Registration): void {
    this.#save(app, NOBODY, RETENTION.unusedClients.capacity);
  }

  markUsed(app: Registration, userName: string): void {
    this.#save(app, userName, RETENTION.usedClients.capacity);
  }

  close(): void {
    this.#opened?.close();
  }

  #save(app: Registration, user: string, capacity: number): void {
    const database = this.open();
    database.prepare("REPLACE INTO clients VALUES (?, ?, ?, ?)")
      .run(app.id, user, this.service.now(), JSON.stringify(app));
    const surplus = "SELECT rowid FROM clients WHERE user = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?";
    database.prepare(`DELETE FROM clients WHERE rowid IN (${surplus})`).run(user, capacity);
  }
}
