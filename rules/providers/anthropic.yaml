summary: Anthropic's API
data_policy_url: https://privacy.claude.com/en/articles/7996868-is-my-data-used-for-model-training
cost: Billed by the token. With claude-haiku-5-5, about $0.001 a question.
default_model: claude-haiku-5-5
base_url: https://api.anthropic.com/v1
auth: { header: x-api-key, env: ANTHROPIC_API_KEY }
request:
  method: POST
  url: "{{base_url}}/messages"
  headers: { anthropic-version: "2023-06-01" }
  body:
    model: "{{model}}"
    max_tokens: "{{max_tokens}}"
    system: "{{system}}"
    messages: [{ role: user, content: "{{prompt}}" }]
    output_config: { format: { type: json_schema, schema: "{{schema}}" } }
response:
  text: /content/*/text
  usage: { input: /usage/input_tokens, output: /usage/output_tokens }
  errors:
    truncated: { at: /stop_reason, equals: [max_tokens, model_context_window_exceeded] }
    refused: { at: /stop_reason, equals: refusal }
    failed: { at: /stop_reason, equals: schema_enforcement_failed }
examples:
  pass:
    - reply:
        stop_reason: end_turn
        content: [{ type: thinking, thinking: Let me see }, { type: text, text: Green }]
        usage: { input_tokens: 12, output_tokens: 2 }
      expect: { text: Green, usage: { input: 12, output: 2 } }
  fail:
    - reply: { stop_reason: max_tokens, content: [{ type: text, text: Gre }] }
      expect: truncated
    - reply: { stop_reason: refusal, content: [] }
      expect: refused
