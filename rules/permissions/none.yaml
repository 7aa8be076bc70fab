summary: Only prints.
brain: none
