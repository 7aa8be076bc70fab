import type { Address } from "./address.ts";

export type Password = { bcrypt: string } | { plain: string };

export interface ServedBrain {
  /** The folder's name, which follows `/mcp/` in its address. */
  name: string;
  /** A real path. */
  root: string;
}

export interface User {
  name: string;
  password: Password;
  brains: ServedBrain[];
  readOnly: boolean;
}

/** The file that `serve` is given, checked, with its folders found and its variables read. */
export interface ServeConfig {
  listen: Address;
  /** The origin at which clients reach the server, when a proxy stands in front of it. */
  url?: string;
  users: User[];
  trustedProxies: string[];
  allowedOrigins: string[];
  pushAfterWrite: boolean;
  tokenLifetimeMs: number;
  /** A real path, outside every brain, for the server's own files. */
  stateDir?: string;
  /** Absent when there is no safe place for it. */
  registrationsFile?: string;
  limits: { callsPerMinute: number; registrationsPerHour: number };
  metrics?: { key?: string; listen?: Address };
  /** The variables that hold passwords or keys. No program that the server starts may see them. */
  secretVariables: string[];
}

/** Names of users and brains compare without case, since phones capitalise what is typed. */
export function foldName(name: string): string {
  return name.trim().normalize().toLowerCase();
}

/** The user's brain of this name, or with no name their first. */
export function brainOf({ brains }: User, name?: string): ServedBrain | undefined {
  return name === undefined ? brains[0] : brains.find((brain) => foldName(brain.name) === foldName(name));
}

export function brainRoots({ users }: ServeConfig): string[] {
  return [...new Set(users.flatMap(({ brains }) => brains.map(({ root }) => root)))];
}
