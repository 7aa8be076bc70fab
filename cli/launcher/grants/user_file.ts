import { Args } from "../../args.ts";
import type { Launch } from "../launch.ts";
import type { Access } from "../profile.ts";

/** The file that an argument names, when it is the user who named it. */
export default function userFile({ identity, args }: Launch, _access: Access, name: string): string[] {
  return identity.kind === "user" ? new Args(args).list(name).filter((file) => file !== "") : [];
}
