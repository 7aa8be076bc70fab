export interface Address {
  /** As in a URL: an IPv6 address has its brackets. */
  hostname: string;
  port: number;
}

export const DEFAULT_ADDRESS: Address = { hostname: "127.0.0.1", port: 2020 };
export const LOOPBACK_NAMES = ["127.0.0.1", "localhost", "[::1]"];
const EVERY_INTERFACE = ["0.0.0.0", "[::]"];

/** Reads `HOST:PORT`. Port 0 asks for any free one. */
export function parseAddress(text: string): Address | undefined {
  const [, host, port] = text.match(/^([\w.-]+|\[[\da-f:.]+\]):(\d{1,5})$/i) ?? [];
  const hostname = host && URL.parse(`http://${host}`)?.hostname;
  return hostname && Number(port) <= 65_535 ? { hostname, port: Number(port) } : undefined;
}

export function formatAddress({ hostname, port }: Address): string {
  return `${hostname}:${port}`;
}

export function isLoopback(hostname: string): boolean {
  return LOOPBACK_NAMES.includes(hostname) || /^127(\.\d+){3}$/.test(hostname);
}

/** The origins at which the server is rightly reached, the preferred one first. Any other `Host` is foreign. */
export function ownOrigins({ hostname, port }: Address, url?: string): string[] {
  const everywhere = EVERY_INTERFACE.includes(hostname);
  const names = [...everywhere ? [] : [hostname], ...everywhere || isLoopback(hostname) ? LOOPBACK_NAMES : []];
  return [...new Set([...url ? [url] : [], ...names.map((name) => new URL(`http://${name}:${port}`).origin)])];
}

/** The one of our origins that a `Host` header names. */
export function originOfHost(origins: string[], host: string): string | undefined {
  return origins.find((origin) => URL.parse(`${new URL(origin).protocol}//${host}`)?.href === `${origin}/`);
}

/** An IP address in its one spelling, or undefined for any other text. */
export function canonicalIp(text: string): string | undefined {
  const ip = text.trim().replace(/^\[|\]$/g, "").replace(/^::ffff:(?=\d+\.)/i, "");
  if (!/^(\d+(\.\d+){3}|[\da-f]*:[\da-f:]+)$/i.test(ip)) return undefined;
  return URL.parse(ip.includes(":") ? `http://[${ip}]` : `http://${ip}`)?.hostname.replace(/^\[|\]$/g, "");
}

/** Each proxy appends the address that it saw, so only the entries that trusted proxies wrote are believed. */
export function clientAddress(peer: string, forwardedFor: string | undefined, trustedProxies: string[]): string {
  const hops = forwardedFor?.split(",") ?? [];
  let address = canonicalIp(peer) ?? peer;
  while (trustedProxies.includes(address) && hops.length > 0) {
    const earlier = canonicalIp(hops.pop()!);
    if (!earlier) break;
    address = earlier;
  }
  return address;
}

/** What limits are counted by. One subscriber holds a whole IPv6 /64. */
export function networkOf(address: string): string {
  if (!address.includes(":")) return address;
  const [head, tail = []] = address.split("::").map((half) => half.split(":").filter(Boolean));
  return [...head, ...Array(8).fill("0").slice(head.length + tail.length), ...tail].slice(0, 4).join(":");
}
