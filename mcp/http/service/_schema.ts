// The schema of the file that `serve` is given.
// No message repeats a value from the file, except a folder: a password may have been typed in any place.
import * as z from "zod";
import { readText } from "../../../core/base/files.ts";
import { toProblem } from "../../../core/base/problem.ts";
import { parseConfig } from "../../../core/formats/config/brain_config.ts";
import { CONFIG_FILE } from "../../../core/formats/paths/layout.ts";
import { canonicalIp, DEFAULT_ADDRESS, parseAddress } from "./address.ts";
import { foldName, type Password, type ServeConfig, type ServedBrain, type User } from "./config.ts";
import { DAY, DEFAULT_TOKEN_LIFETIME_MS, HOUR, MINUTE, RETENTION, SECOND } from "./limits.ts";

export interface ConfigEnvironment {
  env: Record<string, string>;
  /** The real path of a folder that the file names. */
  locate(folder: string): string;
  /** The real path for the server's own files, unless the file names one. */
  defaultStateDir?: string;
}

const MIN_KEY_LENGTH = 16;
const BCRYPT = /^bcrypt:(\$2[aby]\$(?:0[4-9]|1\d)\$[./A-Za-z\d]{53})$/;
const PASSWORD_FORMAT = "must be `bcrypt:HASH`, from `cabecao serve hash-password`, or `env:NAME`";

function refuse(context: z.RefinementCtx, message: string): never {
  context.addIssue({ code: "custom", message });
  return z.NEVER;
}

function parsedText<Value>(parse: (text: string) => Value | undefined, message: string): z.ZodType<Value> {
  return z.string(message).transform((text, context) => parse(text) ?? refuse(context, message));
}

/** One value counts as a list of one. */
function listOf<Value>(item: z.ZodType<Value>): z.ZodType<Value[]> {
  return z.preprocess((value) => typeof value === "string" ? [value] : value, z.array(item, "must be a list"));
}

function section<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const keys = Object.keys(shape).join(", ");
  return z.strictObject(shape, {
    error: ({ code }) => code === "unrecognized_keys" ? `is unknown; the keys here are ${keys}` : `must hold ${keys}`,
  });
}

function parseOrigin(text: string): string | undefined {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  return url.href === `${url.origin}/` ? url.origin : undefined;
}

const UNIT_MS: Record<string, number> = { s: SECOND, m: MINUTE, h: HOUR, d: DAY };

/** In milliseconds. A token cannot outlast its sign-in. */
function parseLifetime(text: string): number | undefined {
  const match = text.trim().toLowerCase().match(/^(\d+) ?([smhd])$/);
  const ms = match ? Number(match[1]) * UNIT_MS[match[2]] : 0;
  return ms > 0 && ms <= RETENTION.signIns.ttlMs ? ms : undefined;
}

/** The folder's name as the file spells it. `.`, `..` and `~` are no names, so there the real path gives it. */
function brainName(folder: string, root: string): string {
  const lastPart = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? "";
  const name = lastPart(folder);
  return ["", ".", "..", "~"].includes(name) ? lastPart(root) : name;
}

function readBrain(folder: string, { locate }: ConfigEnvironment, context: z.RefinementCtx): ServedBrain {
  try {
    const root = locate(folder);
    const settings = readText(`${root}/${CONFIG_FILE}`);
    if (settings === undefined) return refuse(context, `is not a brain: ${root} has no ${CONFIG_FILE}`);
    parseConfig(settings);
    return { name: brainName(folder, root), root };
  } catch (error) {
    return refuse(context, `cannot be served: ${toProblem(error).message.replace(/\.$/, "")}`);
  }
}

/** Gives the value of the variable that `env:NAME` refers to. */
type ReadVariable = (reference: string, context: z.RefinementCtx) => string;

const flag = z.boolean("must be true or false").default(false);
const address = parsedText(parseAddress, "must be HOST:PORT, such as 127.0.0.1:2020");
const origin = parsedText(parseOrigin, "must be an address with no path, such as https://brain.example.com");
const lifetime = parsedText(parseLifetime, "must be a time from 1s to 30d, such as 45m or 12h");
const folder = z.string("must be a folder").min(1, "must be a folder");
const count = z.int("must be a whole number").min(1, "must be 1 or more");

function userSchema(environment: ConfigEnvironment, readVariable: ReadVariable): z.ZodType<User> {
  const seenNames = new Set<string>();
  function isNewName(name: string): boolean {
    if (seenNames.has(foldName(name))) return false;
    seenNames.add(foldName(name));
    return true;
  }

  const name = z.string("must be text").trim()
    .regex(/^[^\p{C}]{1,64}$/u, "must be one line of 1 to 64 characters")
    .refine(isNewName, "is another user's too");
  const password = z.string(PASSWORD_FORMAT).transform((text, context): Password => {
    if (text.startsWith("env:")) return { plain: readVariable(text, context) };
    return { bcrypt: text.match(BCRYPT)?.[1] ?? refuse(context, PASSWORD_FORMAT) };
  });
  const brains = listOf(folder.transform((path, context) => readBrain(path, environment, context)))
    .refine((list) => list.length > 0, "must name a folder")
    .refine(
      (list) => new Set(list.map((brain) => foldName(brain.name))).size === list.length,
      "has two folders of one name, which would share an address",
    );
  return section({ name, password, brains, read_only: flag })
    .transform(({ read_only, ...rest }): User => ({ ...rest, readOnly: read_only }));
}

/** `true` stands for a section with its defaults, and `false` for none. */
function expandSwitch(value: unknown): unknown {
  if (value === true) return {};
  return value === false ? undefined : value;
}

function metricsSchema(readVariable: ReadVariable): z.ZodType<ServeConfig["metrics"]> {
  const key = z.string("must be text")
    .transform((text, context) => text.startsWith("env:") ? readVariable(text, context) : text)
    .refine((text) => text.length >= MIN_KEY_LENGTH, `must have ${MIN_KEY_LENGTH} or more characters`);
  return z.preprocess(expandSwitch, section({ key: key.optional(), listen: address.optional() }).optional());
}

/** A schema remembers the names and variables that it has seen, so each reading of a file needs its own. */
export function configSchema(environment: ConfigEnvironment): z.ZodType<ServeConfig> {
  const secretVariables: string[] = [];
  const readVariable: ReadVariable = (reference, context) => {
    const name = reference.match(/^env:([A-Za-z_]\w*)$/)?.[1];
    if (!name) return refuse(context, "must have the name of a variable after `env:`");
    secretVariables.push(name);
    const value = Object.hasOwn(environment.env, name) ? environment.env[name] : "";
    return value || refuse(context, `names the variable ${name}, which is not set or is empty`);
  };

  const user = userSchema(environment, readVariable);
  return section({
    users: z.array(user, "must be a list").min(1, "must list a user"),
    listen: address.default(DEFAULT_ADDRESS),
    url: origin.optional(),
    trusted_proxies: listOf(parsedText(canonicalIp, "must be an IP address")).default([]),
    allowed_origins: listOf(origin).default([]),
    push_after_write: flag,
    token_lifetime: lifetime.default(DEFAULT_TOKEN_LIFETIME_MS),
    state_dir: folder.transform((path) => environment.locate(path)).optional(),
    limits: section({ calls_per_minute: count.default(300), registrations_per_hour: count.default(60) }).prefault({}),
    metrics: metricsSchema(readVariable).optional(),
  }).transform((file) => ({
    users: file.users,
    listen: file.listen,
    url: file.url,
    trustedProxies: file.trusted_proxies,
    allowedOrigins: file.allowed_origins,
    pushAfterWrite: file.push_after_write,
    tokenLifetimeMs: file.token_lifetime,
    stateDir: file.state_dir,
    limits: { callsPerMinute: file.limits.calls_per_minute, registrationsPerHour: file.limits.registrations_per_hour },
    metrics: file.metrics,
    secretVariables,
  }));
}
