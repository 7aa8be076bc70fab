// Whether anyone on the internet can read the remote.
import type { Brain } from "../../store/brain/brain.ts";
import { chooseRemote, displayUrl, readGitSettings, runRemote } from "../remote/remote.ts";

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
const CONNECTION_SETTING = /^http\.(proxy|sslcainfo|sslcapath|sslbackend|sslverify) /;
const ACCESS_DENIED = /could not read Username|Authentication failed|returned error: 40[134]|repository .* not found/i;
const ANSWER_TIMEOUT_MS = 8_000;

/** An HTTPS address on a host where anyone may read a public repository. */
export function isOnPublicHost(url: string): boolean {
  const parsed = URL.parse(displayUrl(url));
  if (parsed?.protocol !== "https:") return false;
  return PUBLIC_HOSTS.includes(parsed.hostname.replace(/^www\.|\.$/g, ""));
}

/** Points git at a path that does not exist for everything that could hold a credential. */
function anonymousEnvironment(root: string): Record<string, string> {
  const nowhere = `${root}/.git/nowhere`;
  return {
    GIT_DIR: nowhere,
    HOME: nowhere,
    USERPROFILE: nowhere,
    NETRC: nowhere,
    GIT_CONFIG_GLOBAL: nowhere,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CONFIG_COUNT: "0",
    GIT_CONFIG_PARAMETERS: "",
  };
}

/** The user's proxy and certificate settings for this address, as arguments for git. */
async function connectionArguments({ git }: Brain, address: string): Promise<string[]> {
  const settings = await git.maybe(["config", "--get-urlmatch", "http", address]) ?? "";
  const lines = settings.split("\n").filter((line) => CONNECTION_SETTING.test(line));
  return lines.flatMap((line) => ["-c", line.replace(" ", "=")]);
}

/** Asks anonymously: with no credential from the address, a helper, a header or `.netrc`. */
export async function visibilityOf(brain: Brain, url: string): Promise<Visibility> {
  const address = displayUrl(url);
  const connection = await connectionArguments(brain, address);
  const { code, stderr } = await runRemote(brain, [...connection, "ls-remote", "--", address, "HEAD"], {
    answerMs: ANSWER_TIMEOUT_MS,
    env: anonymousEnvironment(brain.root),
  });
  if (code === 0) return "public";
  return ACCESS_DENIED.test(stderr) ? "private" : "unknown";
}

/** Undefined when there is no remote on such a host, or it is private. */
export async function visibilityWarning(brain: Brain): Promise<{ message: string; fix: string } | undefined> {
  const { git } = brain;
  const settings = await readGitSettings(git);
  const branch = await git.maybe(["branch", "--show-current"]);
  const remote = chooseRemote(settings, branch);
  if (!remote) return undefined;
  // `insteadOf` can turn a short name into such an address, and such an address into SSH or a mirror's.
  const rewritten = await git.text(["ls-remote", "--get-url", "--", remote.name]);
  if (![remote.url, rewritten].some(isOnPublicHost)) return undefined;
  const allowsAnonymousAccess = /^(https?:|file:|\/)/i.test(rewritten);
  const visibility = await visibilityOf(brain, allowsAnonymousAccess ? rewritten : remote.url);
  if (visibility === "private") return undefined;
  const url = displayUrl(remote.url);
  if (visibility === "public") {
    return {
      message: `The remote ${url} is public: anyone can read every note in it, without credentials.`,
      fix: "Make the repository private in its host's settings before you sync.",
    };
  }
  return {
    message: `Could not tell whether the remote ${url} is public.`,
    fix: "Check on its host that it is private, or run `cabecao doctor` when you are online.",
  };
}
