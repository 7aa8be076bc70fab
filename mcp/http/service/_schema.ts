// No message here repeats a value from the file, but for a folder: a password may have been typed in any place.
import * as z from "zod";
import { readText } from "../../../core/base/files.ts";
import { toProblem } from "../../../core/base/problem.ts";
import { parseConfig } from "../../../core/formats/config/brain_config.ts";
import { CONFIG_FILE } from "../../../core/formats/paths/layout.ts";
import { canonicalIp, DEFAULT_ADDRESS, parseAddress } from "./address.ts";
import { foldName, type Password, type ServeConfig, type ServedBrain, type User } from "./config.ts";

export interface Surroundings {
  env: Record<string, string>;
  /** The real path of a folder that the file names. */
  locate(folder: string): string;
}

const MIN_KEY_LENGTH = 16;
const BCRYPT = /^bcrypt:(\$2[aby]\$(?:0[4-9]|1\d)\$[./A-Za-z\d]{53})$/;

function refuse(context: z.RefinementCtx, message: string): never {
  context.addIssue({ code: "custom", message });
  return z.NEVER;
}

function textAs<Value>(read: (text: string) => Value | undefined, must: string): z.ZodType<Value> {
  return z.string(must).transform((text, context) => read(text) ?? refuse(context, must));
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

function readOrigin(text: string): string | undefined {
  const url = URL.parse(text);
  return url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/` ? url.origin : undefined;
}

function readBrain(folder: string, { locate }: Surroundings, context: z.RefinementCtx): ServedBrain {
  try {
    const root = locate(folder);
    const settings = readText(`${root}/${CONFIG_FILE}`);
    if (settings === undefined) return refuse(context, `is not a brain: ${root} has no ${CONFIG_FILE}`);
    parseConfig(settings);
    const names = `${root}/${folder}`.split(/[\\/]/).filter(Boolean);
    return { name: /^(\.\.?|~)$/.test(names.at(-1)!) ? root.split(/[\\/]/).at(-1)! : names.at(-1)!, root };
  } catch (error) {
    return refuse(context, `cannot be served: ${toProblem(error).message.replace(/\.$/, "")}`);
  }
}

/** A schema remembers the names that it has seen, so each reading of a file needs its own. */
export function configSchema(surroundings: Surroundings): z.ZodType<ServeConfig> {
  const secretVariables: string[] = [];
  const userNames = new Set<string>();

  function variable(reference: string, context: z.RefinementCtx): string {
    const [, name] = reference.match(/^env:([A-Za-z_]\w*)$/) ?? [];
    if (!name) return refuse(context, "must have the name of a variable after `env:`");
    secretVariables.push(name);
    const value = Object.hasOwn(surroundings.env, name) && surroundings.env[name];
    return value || refuse(context, `names the variable ${name}, which is not set or is empty`);
  }

  const passwordMust = "must be `bcrypt:HASH`, from `cabecao serve hash-password`, or `env:NAME`";
  const password = z.string(passwordMust).transform((text, context): Password => {
    if (text.startsWith("env:")) return { plain: variable(text, context) };
    return { bcrypt: text.match(BCRYPT)?.[1] ?? refuse(context, passwordMust) };
  });
  const name = z.string("must be text").trim()
    .regex(/^[^\p{C}]{1,64}$/u, "must be one line of 1 to 64 characters")
    .refine((text) => userNames.size < userNames.add(foldName(text)).size, "is another user's too");
  const folder = z.string("must be a folder").min(1, "must be a folder");
  const brains = listOf(folder.transform((path, context) => readBrain(path, surroundings, context)))
    .refine((list) => list.length > 0, "must name a folder")
    .refine(
      (list) => new Set(list.map((brain) => foldName(brain.name))).size === list.length,
      "has two folders of one name, which would share an address",
    );
  const flag = z.boolean("must be true or false").default(false);
  const user = section({ name, password, brains, read_only: flag })
    .transform(({ read_only, ...rest }): User => ({ ...rest, readOnly: read_only }));

  const address = textAs(parseAddress, "must be HOST:PORT, such as 127.0.0.1:2020");
  const origin = textAs(readOrigin, "must be an address with no path, such as https://brain.example.com");
  const count = z.int("must be a whole number").min(1, "must be 1 or more");
  const key = z.string("must be text")
    .transform((text, context) => text.startsWith("env:") ? variable(text, context) : text)
    .refine((text) => text.length >= MIN_KEY_LENGTH, `must have ${MIN_KEY_LENGTH} or more characters`);
  const metrics = z.preprocess(
    (value) => value === true ? {} : value === false ? undefined : value,
    section({ key: key.optional(), listen: address.optional() }).optional(),
  );

  return section({
    users: z.array(user, "must be a list").min(1, "must list a user"),
    listen: address.default(DEFAULT_ADDRESS),
    url: origin.optional(),
    trusted_proxies: listOf(textAs(canonicalIp, "must be an IP address")).default([]),
    allowed_origins: listOf(origin).default([]),
    push_after_write: flag,
    limits: section({ calls_per_minute: count.default(300), registrations_per_hour: count.default(60) }).prefault({}),
    metrics: metrics.optional(),
  }).transform((file) => ({
    users: file.users,
    listen: file.listen,
    url: file.url,
    trustedProxies: file.trusted_proxies,
    allowedOrigins: file.allowed_origins,
    pushAfterWrite: file.push_after_write,
    limits: { callsPerMinute: file.limits.calls_per_minute, registrationsPerHour: file.limits.registrations_per_hour },
    metrics: file.metrics,
    secretVariables,
  }));
}
