summary: Claude Code with your own login, and no tools
data_policy_url: https://privacy.claude.com/en/articles/7996868-is-my-data-used-for-model-training
cost: Counts against the plan or the account that Claude Code is signed in to.
default_model: haiku
program:
  name: claude
  args:
    - -p
    - --restricted
    - --safe-mode
    - --tools
    - ""
    - --strict-mcp-config
    - --permission-mode
    - dontAsk
    - --permission-prompts
    - none
    - --disable-slash-commands
    - --no-session-persistence
    - --model
    - "{{model}}"
    - --output-format
    - json
    - --system-prompt
    - "{{system}}"
    - --json-schema
    - "{{schema}}"
  env: { CLAUDE_CODE_DISABLE_CLAUDE_MDS: "1" }
  keep_env: [CLAUDE_CONFIG_DIR, HTTPS_PROXY, https_proxy, NO_PROXY, no_proxy, NODE_EXTRA_CA_CERTS]
response:
  text: /structured_output
  usage: { input: /usage/input_tokens, output: /usage/output_tokens }
  message: /result
  errors:
    failed: { at: /is_error, equals: true }
examples:
  pass:
    - reply:
        subtype: success
        is_error: false
        structured_output: { claims: [] }
        usage: { input_tokens: 12, output_tokens: 2 }
      expect: { text: '{"claims":[]}', usage: { input: 12, output: 2 } }
  fail:
    - reply: { subtype: success, is_error: true, result: Not logged in }
      expect: failed
