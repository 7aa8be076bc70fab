summary: Reads the brain, asks git what it ignores, and writes one file.
brain: required
read: [brain, "argument:out", export_file]
write: [state, export_file]
run: [git]
