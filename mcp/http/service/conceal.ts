import { withoutCredentials } from "../../../core/base/git/git.ts";
import { warn } from "../../../core/base/warn.ts";
import { displayUrl } from "../../../core/features/remote/remote.ts";
import type { Brain } from "../../../core/store/brain/brain.ts";

/** The address of each remote, in every spelling that a reply may hold. */
async function remoteAddresses({ host, git }: Brain): Promise<string[]> {
  if (!host.git) return [];
  try {
    const listing = await git.text(["remote", "--verbose"]);
    const urls = [...listing.matchAll(/\t(.+) \(\w+\)/g)].map(([, url]) => url);
    return urls.flatMap((url) => [withoutCredentials(url), displayUrl(url)]);
  } catch (error) {
    // Git fails when the brain's folder or its settings are broken. The client must still get its reply.
    warn("The remotes could not be listed, so their addresses are not concealed in this reply", error);
    return [];
  }
}

/** The same JSON, without where the brain, its remote and the account's folders are. Not for the text of notes. */
export async function concealMachine(json: string, brain: Brain, brainName: string): Promise<string> {
  const { root, host } = brain;
  const placeholders = new Map([
    [host.home, "~"],
    [host.configDir, "(settings)"],
    [host.cacheDir, "(cache)"],
  ]);
  for (const address of await remoteAddresses(brain)) placeholders.set(address, "(remote)");
  placeholders.set(root, brainName);

  // Longest first, so that a folder wins over the one that it lies in. "/" alone would match every path.
  const places = [...placeholders.keys()].filter((place) => place.length > 1).sort((a, b) => b.length - a.length);
  const pattern = new RegExp(`(?<![\\w.-])(${places.map(RegExp.escape).join("|")})(?![\\w-])`, "g");
  const conceal = (_key: string, value: unknown): unknown =>
    typeof value === "string" ? value.replace(pattern, (place) => placeholders.get(place) ?? "") : value;
  return JSON.stringify(JSON.parse(json), conceal);
}
