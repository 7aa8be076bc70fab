// The Chromium on PATH, driven by Playwright. With CABECAO_SCREENSHOTS set to a folder, `picture` saves into it.
import { chromium, type Page } from "playwright-core";
import { findProgram } from "../../cli/launcher/machine.ts";
import { needs } from "./needs.ts";

const executablePath = findProgram("chromium", Deno.env.toObject());
const SIZES = {
  desktop: { viewport: { width: 1280, height: 800 } },
  phone: { viewport: { width: 375, height: 667 }, isMobile: true, hasTouch: true },
};

export interface Visit {
  page: Page;
  size: string;
  step: Deno.TestContext["step"];
  picture(name: string): Promise<void>;
}

/** Playwright keeps timers of its own. */
export function inBrowser(name: string): Omit<Deno.TestDefinition, "fn"> {
  return { ...needs("program:chromium", name), sanitizeOps: false, sanitizeResources: false };
}

/** Runs `visit` at desktop size and at phone size. An error in the page fails it. */
export async function atEachSize(t: Deno.TestContext, visit: (visit: Visit) => Promise<void>): Promise<void> {
  await using browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  for (const [size, options] of Object.entries(SIZES)) {
    await using context = await browser.newContext(options);
    const page = await context.newPage();
    const errors: Error[] = [];
    page.on("pageerror", (error) => errors.push(error));
    const picture = async (name: string): Promise<void> => {
      const folder = Deno.env.get("CABECAO_SCREENSHOTS");
      if (folder) await page.screenshot({ path: `${folder}/${name}-${size}.png` });
    };
    await t.step(size, (inner) => visit({ page, size, step: inner.step.bind(inner), picture }));
    if (errors.length > 0) throw errors[0];
  }
}

/** A site on loopback that answers anything, and records what it was asked for. */
export function recordingSite(): { origin: string; requests: URL[] } & AsyncDisposable {
  const requests: URL[] = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url }) => {
    requests.push(new URL(url));
    return new Response("Another site");
  });
  return { origin: `http://127.0.0.1:${server.addr.port}`, requests, [Symbol.asyncDispose]: () => server.shutdown() };
}
