summary: Installs a model, from the hub or a folder, and embeds the notes.
brain: required
read: [brain, cache, model_source]
write: [brain, cache]
run: [git]
net: [model_source]
services: [models]
