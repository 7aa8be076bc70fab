export interface Address {
  /** As in a URL: an IPv6 address has its brackets. */
  hostname: string;
  port: number;
}

export const DEFAULT_ADDRESS: Address = { hostname: "127.0.0.1", port: 2020 };
export const LOOPBACK_NAMES = ["127.0.0.1", "localhost", "[::1]"];
const EVERY_INTERFACE = ["0.0.0.0", "[::]"];
const MAX_PORT = 65_535;
const IPV6_GROUPS = 8;
/** The groups of an IPv6 address that make its /64. */
const IPV6_NETWORK_GROUPS = 4;

export function withoutBrackets(hostname: string): string {
  return hostname.replace(/^\[|\]$/g, "");
}

/** Reads `HOST:PORT`. Port 0 asks for any free one. */
export function parseAddress(text: string): Address | undefined {
  const [, host, port] = text.match(/^([\w.-]+|\[[\da-f:.]+\]):(\d{1,5})$/i) ?? [];
  const hostname = host && URL.parse(`http://${host}`)?.hostname;
  return hostname && Number(port) <= MAX_PORT ? { hostname, port: Number(port) } : undefined;
}

export function formatAddress({ hostname, port }: Address): string {
  return `${hostname}:${port}`;
}

export function isLoopback(hostname: string): boolean {
  return LOOPBACK_NAMES.includes(hostname) || /^127(\.\d+){3}$/.test(hostname);
}

/** The origins at which the server may be reached, the preferred one first. Any other `Host` is foreign. */
export function ownOrigins({ hostname, port }: Address, url?: string): string[] {
  const everywhere = EVERY_INTERFACE.includes(hostname);
  const names = everywhere ? [] : [hostname];
  if (everywhere || isLoopback(hostname)) names.push(...LOOPBACK_NAMES);
  const origins = names.map((name) => new URL(`http://${name}:${port}`).origin);
  if (url) origins.unshift(url);
  return [...new Set(origins)];
}

/** The one of our origins that a `Host` header names. */
export function originOfHost(origins: string[], host: string): string | undefined {
  return origins.find((origin) => URL.parse(`${new URL(origin).protocol}//${host}`)?.href === `${origin}/`);
}

/** An IP address in its canonical spelling, or undefined for any other text. */
export function canonicalIp(text: string): string | undefined {
  const ip = withoutBrackets(text.trim()).replace(/^::ffff:(?=\d+\.)/i, "");
  if (!/^(\d+(\.\d+){3}|[\da-f]*:[\da-f:]+)$/i.test(ip)) return undefined;
  const url = URL.parse(ip.includes(":") ? `http://[${ip}]` : `http://${ip}`);
  return url ? withoutBrackets(url.hostname) : undefined;
}

/** Each proxy appends the address that it saw, so only the entries that trusted proxies wrote are believed. */
export function clientAddress(peer: string, forwardedFor: string | undefined, trustedProxies: string[]): string {
  const hops = forwardedFor?.split(",") ?? [];
  let address = canonicalIp(peer) ?? peer;
  for (const hop of hops.toReversed()) {
    if (!trustedProxies.includes(address)) break;
    const earlier = canonicalIp(hop);
    if (!earlier) break;
    address = earlier;
  }
  return address;
}

/** What limits are counted by. One subscriber holds a whole IPv6 /64. */
export function networkOf(address: string): string {
  if (!address.includes(":")) return address;
  const [head, tail = []] = address.split("::").map((half) => half.split(":").filter(Boolean));
  const omittedZeros = Array<string>(IPV6_GROUPS).fill("0").slice(head.length + tail.length);
  return [...head, ...omittedZeros, ...tail].slice(0, IPV6_NETWORK_GROUPS).join(":");
}
