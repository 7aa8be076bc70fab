summary: Reads the folders that it is given, and nothing else.
brain: none
read: ["argument:folder", "argument:paths"]
