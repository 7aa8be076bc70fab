import * as fc from "fast-check";
import assert from "node:assert/strict";
import { COLOUR_GROUPS, PROPERTY_TYPES } from "../../core/setup/obsidian/_collections.ts";
import { withEntries, withoutEntries } from "../../core/setup/obsidian/_settings.ts";
import { colourGroups, propertyTypes } from "../../core/setup/obsidian/_wanted.ts";

Deno.test("adding and then removing gives back every byte of a settings file", () => {
  const name = fc.constantFrom("created", "Trust", "mine", "path:raw/", "é");
  const settings = fc.record({
    colorGroups: fc.array(fc.record({ query: name }), { maxLength: 3 }),
    types: fc.dictionary(name, fc.constantFrom("date", "text")),
    scale: fc.integer(),
  }, { requiredKeys: [] });
  const form = [fc.constantFrom(0, 2, "\t"), fc.constantFrom("\n", "\r\n"), fc.constantFrom("", "\ufeff")];
  const wanted = [[COLOUR_GROUPS, colourGroups()], [PROPERTY_TYPES, propertyTypes({ relations: [] })]];
  fc.assert(
    fc.property(settings, ...form, (value, indent, ending, bom) => {
      const before = bom + `${JSON.stringify(value, null, indent)}\n`.replaceAll("\n", ending);
      for (const [collection, entries] of wanted) {
        const { text, ours, count } = withEntries(collection, before, entries);
        const size = (json) => Object.keys(JSON.parse(json.trim())[collection.key] ?? []).length;
        assert.equal(size(text), size(before) + count);
        assert.equal(withoutEntries(collection, text, ours).text, before);
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});
