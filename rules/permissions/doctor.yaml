summary: Looks at git, the brain, the clients' settings and the schedule. Git makes its own connections.
brain: optional
read: [brain, client_files, scheduler]
write: [state]
run: [git, scheduler]
services: [brains, clients, sandbox, scheduler, self_test]
