// Where the provider's settings are, inside the machine's settings folder.
export const CONSENT_FILE = "llm.json";
/** The secret that signs the consent, and the keys or the way to them. No worker may read it. */
export const VAULT_FILE = "llm/vault.json";
export const USAGE_FOLDER = "llm/usage";
/** The audit log's name for a request to the provider. */
export const REQUEST_TOOL = "llm request";
