import { withoutCredentials } from "../../../core/base/git/git.ts";
import { shownUrl } from "../../../core/features/remote/remote.ts";
import type { Brain } from "../../../core/store/brain/brain.ts";

/** The same JSON, without where the brain, its remote and the account's folders are. Not for the text of notes. */
export async function concealMachine(json: string, { root, host, git }: Brain, brainName: string): Promise<string> {
  const listed = await git.maybe(["remote", "--verbose"]).catch(() => undefined) ?? "";
  const remotes = [...listed.matchAll(/\t(.+) \(\w+\)/g)].flatMap((
    [, url],
  ) => [withoutCredentials(url), shownUrl(url)]);
  const standIns = new Map([
    [host.home, "~"],
    [host.configDir, "(settings)"],
    [host.cacheDir, "(cache)"],
    ...remotes.map((url) => [url, "(remote)"] as const),
    [root, brainName],
  ]);
  const places = [...standIns.keys()].filter((place) => place.length > 1).sort((a, b) => b.length - a.length);
  const pattern = new RegExp(`(?<![\\w.-])(${places.map(RegExp.escape).join("|")})(?![\\w-])`, "g");
  const conceal = (_key: string, value: unknown): unknown =>
    typeof value === "string" ? value.replace(pattern, (place) => standIns.get(place)!) : value;
  return JSON.stringify(JSON.parse(json), conceal);
}
