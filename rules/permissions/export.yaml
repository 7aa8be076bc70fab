summary: Reads the brain, and writes one file.
brain: required
read: [brain, "argument:out", export_file]
write: [state, export_file]
