import { launch } from "./cli/launcher/launch.ts";

Deno.exit(await launch(Deno.args, import.meta.url));
