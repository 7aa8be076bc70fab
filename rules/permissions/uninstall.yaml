summary: Removes what cabecao put on this machine. It is given no brain.
brain: none
read: [client_files, skill_files, scheduled_jobs, config, cache]
write: [client_files, skill_files, scheduled_jobs, config, cache]
run: [scheduled_jobs]
services: [clients, scheduler, llm_setup]
