summary: Changes the setting and the branch of the vectors. Git makes its own connections.
brain: required
read: [brain]
write: [brain]
run: [git]
