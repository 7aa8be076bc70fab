summary: Writes the folders of cabecao's own skills.
brain: none
read: [skill_files]
write: [skill_files]
services: [clients]
