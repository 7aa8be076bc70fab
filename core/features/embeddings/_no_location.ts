// The runtime resolves its own address against a worker's origin as it loads, and a file's origin is "null".
Object.defineProperty(globalThis, "location", { value: undefined });
