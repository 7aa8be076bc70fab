// What the launcher works out for a worker, which may look at no folder of a client's. Kept free of the parsers.
import { embeddedRules } from "../../formats/rules/embedded.ts";
import type { ClientRule } from "./schema.ts";

export const SKILL_NAMES = ["cabecao", "cabecao-ingest", "cabecao-tidy"] as const;

/** Someone else's file, and the few paths that editing it takes. */
export interface ForeignFile {
  path: string;
  /** Where `path` leads, when it is a symbolic link or lies behind one. */
  target: string;
  /** Written first, then renamed to `target`. */
  draft: string;
  /** Oldest first. None is ever overwritten: one may be the user's own. */
  backups: string[];
  nextBackup: string;
}

export interface ClientPlace {
  id: string;
  found: boolean;
  file: ForeignFile;
  /** Where its hooks go, which may be `file` too. */
  hooksFile?: ForeignFile;
  /** In the order of `SKILL_NAMES`. Empty for a client that reads no skills. */
  skills: ForeignFile[];
}

export interface Client extends ClientPlace {
  rule: ClientRule;
}

/** The launcher's `clients` service. */
export interface ClientService {
  places(): Promise<ClientPlace[]>;
}

/** Not parsed, so that the launcher need not load zod. `rules test` holds each file to the schema. */
export function clientRules(): Map<string, ClientRule> {
  return new Map(embeddedRules("clients").map(({ id, data }) => [id, data as ClientRule]));
}
