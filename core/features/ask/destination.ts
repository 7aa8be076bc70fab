import { Problem } from "../../base/problem.ts";
import { fillText, type Provider } from "../../formats/providers/provider.ts";

const BASE = "{{base_url}}";
/** As `URL` spells them, whatever the spelling typed: link-local, unspecified, and clouds' metadata services. */
const REFUSED_HOSTS = [
  /^(169\.254|0\.\d+)\.\d+\.\d+$/,
  /^(100\.100\.100\.200|168\.63\.129\.16|192\.0\.0\.192)$/,
  /^\[(fe[89ab][\da-f]:|fd00:ec2:|fd20:ce:)/,
  // IPv6 forms that wrap an IPv4 address, which can be written plainly instead.
  /^\[(::(?!1\])|64:ff9b:|2002:)/,
  /^(metadata|instance-data)(\..*\.internal)?$|^metadata\.(goog|tencentyun\.com|platformequinix\.com)$/,
];

export function isThisMachine({ hostname }: URL): boolean {
  return hostname === "localhost" || hostname === "[::1]" || /^127\.\d+\.\d+\.\d+$/.test(hostname);
}

/** The one check of where notes and keys may go. Its messages leave the address out, since one may hold a key. */
export function checkDestination(address: string): URL {
  const refuse = (why: string, next: string): never => {
    throw new Problem("invalid_argument", `That address ${why}.`, next);
  };
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol) || /[^\w.:[\]-]/.test(url.hostname)) {
    return refuse("is not a web address", "Give one such as http://localhost:8080/v1.");
  }
  if (url.username || url.password || url.hash) {
    refuse("holds a name, a password or a #", "Give the plain address. The key is asked for apart.");
  }
  if (REFUSED_HOSTS.some((pattern) => pattern.test(url.hostname.replace(/\.+$/, "")))) {
    refuse("is link-local, a cloud's metadata service, or no single machine", "Give the provider's own address.");
  }
  if (url.protocol === "http:" && !isThisMachine(url)) {
    refuse("would send your notes unencrypted", "Use https://, or a tunnel to localhost.");
  }
  return url;
}

export function needsAddress({ request, base_url }: Provider): boolean {
  return base_url === undefined && request !== undefined && request.url.startsWith(BASE);
}

/** The address of a provider's requests. `given` may be a bare origin, the API's base, or the whole address. */
export function requestUrl(provider: Provider, model: string, given?: string): URL {
  const template = provider.request!.url;
  const values = { model: encodeURIComponent(model) };
  if (!template.startsWith(BASE)) {
    if (given === undefined) return checkDestination(fillText(template, values));
    throw new Problem("usage", "This provider's address is fixed.", "Leave out --url.");
  }
  const tail = fillText(template.slice(BASE.length), values);
  const base = checkDestination(given ?? provider.base_url ?? "");
  if (base.search) {
    throw new Problem("invalid_argument", "That address has a query.", "Leave it out, or write a provider file.");
  }
  const usual = provider.base_url ? new URL(provider.base_url).pathname : "/v1";
  const path = (base.pathname === "/" ? usual : base.pathname).replace(/\/$/, "");
  return checkDestination(base.origin + (path.endsWith(tail) ? path : path + tail));
}

/** As the sandbox wants it: without a port, every port would be open. */
export function hostAndPort({ hostname, port, protocol }: URL): string {
  return `${hostname}:${port || (protocol === "https:" ? 443 : 80)}`;
}
