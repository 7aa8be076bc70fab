import * as z from "zod";
import { describeImport, type ImportRequest, planImport } from "../../features/import/mod.ts";
import { scope } from "../../formats/notes/fields.ts";
import { type Operation, writeOperation } from "../runner/define.ts";

/** Only the CLI offers this operation, since it reads paths on the user's machine. */
export function importOperation(piped: string, onProgress: ImportRequest["onProgress"]): Operation {
  return writeOperation({
    name: "import",
    summary: "Bring in other programs' memories.",
    effect: "write",
    destructive: false,
    input: z.object({ paths: z.array(z.string().min(1)).min(1), scope: scope.optional() }),
    examples: [],
    plan: (input, context) => planImport({ ...input, piped, onProgress }, context),
    render: (result) => describeImport(result, "Imported"),
  });
}
