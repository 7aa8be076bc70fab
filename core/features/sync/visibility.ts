// Whether anyone on the internet can read the remote.
import type { Brain } from "../../store/brain/brain.ts";
import { readGitSettings, remoteIn, runRemote, shownUrl } from "../remote/remote.ts";

export type Visibility = "public" | "private" | "unknown";

const PUBLIC_HOSTS = [
  "github.com",
  "gitlab.com",
  "bitbucket.org",
  "codeberg.org",
  "gitea.com",
  "git.sr.ht",
  "dev.azure.com",
];
/** The settings that say how to reach a host, and nothing of who is asking. */
const ROUTE = /^http\.(proxy|sslcainfo|sslcapath|sslbackend|sslverify) /;
const CLOSED = /could not read Username|Authentication failed|returned error: 40[134]|repository .* not found/i;

/** An HTTPS address on a host where anyone may read a public repository. */
export function isOnPublicHost(url: string): boolean {
  const { protocol, hostname = "" } = URL.parse(shownUrl(url)) ?? {};
  return protocol === "https:" && PUBLIC_HOSTS.includes(hostname.replace(/^www\.|\.$/g, ""));
}

/** Asks as a stranger would: with no credential from the address, a helper, a header or `.netrc`. */
export async function visibilityOf(brain: Brain, url: string): Promise<Visibility> {
  const address = shownUrl(url);
  const route = (await brain.git.maybe(["config", "--get-urlmatch", "http", address]) ?? "").split("\n")
    .filter((line) => ROUTE.test(line)).flatMap((line) => ["-c", line.replace(" ", "=")]);
  const nowhere = `${brain.root}/.git/nowhere`;
  const { code, stderr } = await runRemote(brain, [...route, "ls-remote", "--", address, "HEAD"], {
    answerMs: 8_000,
    env: {
      ...Object.fromEntries(
        ["GIT_DIR", "HOME", "USERPROFILE", "NETRC", "GIT_CONFIG_GLOBAL"].map((name) => [name, nowhere]),
      ),
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_CONFIG_COUNT: "0",
      GIT_CONFIG_PARAMETERS: "",
    },
  });
  return code === 0 ? "public" : CLOSED.test(stderr) ? "private" : "unknown";
}

/** Undefined when there is no remote on such a host, or it is private. */
export async function visibilityWarning(brain: Brain): Promise<{ message: string; fix: string } | undefined> {
  const { git } = brain;
  const remote = remoteIn(await readGitSettings(git), await git.maybe(["branch", "--show-current"]));
  if (!remote) return undefined;
  // `insteadOf` can turn a short name into such an address, and such an address into SSH or a mirror's.
  const rewritten = await git.text(["ls-remote", "--get-url", "--", remote.name]);
  if (![remote.url, rewritten].some(isOnPublicHost)) return undefined;
  const visibility = await visibilityOf(brain, /^(https?:|file:|\/)/i.test(rewritten) ? rewritten : remote.url);
  const url = shownUrl(remote.url);
  return {
    public: {
      message: `The remote ${url} is public: anyone can read every note in it, without credentials.`,
      fix: "Make the repository private in its host's settings before you sync.",
    },
    unknown: {
      message: `Could not tell whether the remote ${url} is public.`,
      fix: "Check on its host that it is private, or run `cabecao doctor` when you are online.",
    },
    private: undefined,
  }[visibility];
}
