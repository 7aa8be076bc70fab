// Where a provider's requests go, and which addresses are refused.
import { Problem } from "../../base/problem.ts";
import { fillText, type Provider } from "../../formats/providers/provider.ts";

const BASE_URL_PLACEHOLDER = "{{base_url}}";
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

function refusedAddress(why: string, nextStep: string): Problem {
  return new Problem("invalid_argument", `That address ${why}.`, nextStep);
}

/** The one check of where notes and keys may go. Its messages leave the address out, since one may hold a key. */
export function checkDestination(address: string): URL {
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol) || /[^\w.:[\]-]/.test(url.hostname)) {
    throw refusedAddress("is not a web address", "Give one such as http://localhost:8080/v1.");
  }
  if (url.username || url.password || url.hash) {
    throw refusedAddress("holds a name, a password or a #", "Give the plain address. The key is asked for apart.");
  }
  const hostname = url.hostname.replace(/\.+$/, "");
  if (REFUSED_HOSTS.some((pattern) => pattern.test(hostname))) {
    throw refusedAddress(
      "is link-local, a cloud's metadata service, or no single machine",
      "Give the provider's own address.",
    );
  }
  if (url.protocol === "http:" && !isThisMachine(url)) {
    throw refusedAddress("would send your notes unencrypted", "Use https://, or a tunnel to localhost.");
  }
  return url;
}

/** For a provider that is known to be reached over HTTP. */
export function requestOf({ request }: Provider): NonNullable<Provider["request"]> {
  if (!request) throw new Error("This provider is a program, and has no HTTP request.");
  return request;
}

export function needsAddress({ request, base_url }: Provider): boolean {
  return base_url === undefined && request !== undefined && request.url.startsWith(BASE_URL_PLACEHOLDER);
}

/** The address of a provider's requests. `given` may be a bare origin, the API's base, or the whole address. */
export function requestUrl(provider: Provider, model: string, given?: string): URL {
  const template = requestOf(provider).url;
  const values = { model: encodeURIComponent(model) };
  if (!template.startsWith(BASE_URL_PLACEHOLDER)) {
    if (given === undefined) return checkDestination(fillText(template, values));
    throw new Problem("usage", "This provider's address is fixed.", "Leave out --url.");
  }
  const endpoint = fillText(template.slice(BASE_URL_PLACEHOLDER.length), values);
  const base = checkDestination(given ?? provider.base_url ?? "");
  if (base.search) {
    throw refusedAddress("has a query", "Leave it out, or write a provider file.");
  }
  const defaultPath = provider.base_url ? new URL(provider.base_url).pathname : "/v1";
  const path = (base.pathname === "/" ? defaultPath : base.pathname).replace(/\/$/, "");
  return checkDestination(base.origin + (path.endsWith(endpoint) ? path : path + endpoint));
}

/** As the sandbox wants it: without a port, every port would be open. */
export function hostAndPort({ hostname, port, protocol }: URL): string {
  const defaultPort = protocol === "https:" ? 443 : 80;
  return `${hostname}:${port || defaultPort}`;
}
