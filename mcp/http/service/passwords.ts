import { compare, hash, truncates } from "bcryptjs";
import { Problem } from "../../../core/base/problem.ts";
import type { Password } from "./config.ts";
import { sameSecret } from "./secrets.ts";

const BCRYPT_COST = 12;

/** The value for a user's `password`. Accents are composed first, since keyboards differ in how they send them. */
export async function hashPassword(typed: string): Promise<string> {
  const password = typed.normalize();
  if (password === "" || /[\r\n]/.test(password)) {
    throw new Problem("invalid_argument", "A password is one line of text.", "Type it when asked, or pipe it in.");
  }
  if (truncates(password)) {
    throw new Problem("too_large", "bcrypt reads only the first 72 bytes of a password.", "Choose a shorter one.");
  }
  return `bcrypt:${await hash(password, BCRYPT_COST)}`;
}

export async function matchesPassword(typed: string, password: Password): Promise<boolean> {
  const given = typed.normalize();
  if ("plain" in password) return await sameSecret(given, password.plain.normalize());
  return await compare(given, password.bcrypt) && !truncates(given);
}
