summary: OpenRouter, through hosts that do not collect data
data_policy_url: https://openrouter.ai/docs/features/zdr
cost: Billed by the token, at the model's price. A question is about 4,000 tokens.
base_url: https://openrouter.ai/api/v1
auth: { header: Authorization, prefix: "Bearer ", env: OPENROUTER_API_KEY }
request:
  method: POST
  url: "{{base_url}}/chat/completions"
  body:
    model: "{{model}}"
    max_tokens: "{{max_tokens}}"
    provider: { require_parameters: true, data_collection: deny }
    messages:
      - { role: system, content: "{{system}}" }
      - { role: user, content: "{{prompt}}" }
    response_format: { type: json_schema, json_schema: { name: answer, strict: true, schema: "{{schema}}" } }
response:
  text: /choices/0/message/content
  usage: { input: /usage/prompt_tokens, output: /usage/completion_tokens }
  errors:
    truncated: { at: /choices/0/finish_reason, equals: length }
    refused:
      - { at: /choices/0/finish_reason, equals: content_filter }
      - { at: /choices/0/message/refusal }
    failed:
      - { at: /error }
      - { at: /choices/0/finish_reason, equals: error }
examples:
  pass:
    - reply:
        choices: [{ finish_reason: stop, message: { role: assistant, content: Green, refusal: null } }]
        usage: { prompt_tokens: 12, completion_tokens: 2 }
      expect: { text: Green, usage: { input: 12, output: 2 } }
  fail:
    - reply: { choices: [{ finish_reason: length, message: { content: Gre } }] }
      expect: truncated
    - reply: { choices: [{ finish_reason: stop, message: { content: null, refusal: I cannot help } }] }
      expect: refused
    - reply: { choices: [{ finish_reason: error, message: { content: Gre } }] }
      expect: failed
