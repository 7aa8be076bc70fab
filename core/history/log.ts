// The log without its cache, for readers that may write nothing.
export { readLog } from "./_log.ts";
