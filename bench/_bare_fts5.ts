// The floor for a first index: a program that only reads a folder's notes into FTS5.
import { DatabaseSync } from "node:sqlite";
import { readNotes } from "./_notes.ts";

const [folder, file] = Deno.args;
const database = new DatabaseSync(file);
database.exec("CREATE VIRTUAL TABLE notes USING fts5(path UNINDEXED, text, tokenize='porter unicode61'); BEGIN");
const insert = database.prepare("INSERT INTO notes VALUES (?, ?)");
for (const [path, text] of readNotes(folder)) insert.run(path, text);
database.exec("COMMIT");
database.close();
