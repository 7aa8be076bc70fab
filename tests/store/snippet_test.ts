import assert from "node:assert/strict";
import { excerpt } from "../../core/store/search/_snippet.ts";

Deno.test("a snippet ends with its section, unless that has no text", () => {
  const body = "# Boiler\n\n## Winter\n\nBleed it.\n\n## Service\n\nIn March.\n";
  const headings = ["# Boiler", "## Winter", "## Service"].map((
    line,
  ) => [line.indexOf(" "), line.split(" ")[1], body.indexOf(line)]);
  assert.deepEqual(excerpt(body, headings, body.indexOf("Bleed")), {
    headingPath: ["Boiler", "Winter"],
    snippet: "Bleed it.",
  });
  assert.equal(excerpt(body, headings).snippet, "# Boiler ## Winter Bleed it.");
});
