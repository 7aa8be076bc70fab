summary: LM Studio on this machine
cost: None.
base_url: http://localhost:1234/v1
auth: { header: Authorization, prefix: "Bearer ", optional: true }
request:
  method: POST
  url: "{{base_url}}/chat/completions"
  body:
    model: "{{model}}"
    max_tokens: "{{max_tokens}}"
    messages:
      - { role: system, content: "{{system}}" }
      - { role: user, content: "{{prompt}}" }
    response_format: { type: json_schema, json_schema: { name: answer, strict: true, schema: "{{schema}}" } }
response:
  text: /choices/0/message/content
  usage: { input: /usage/prompt_tokens, output: /usage/completion_tokens }
  errors:
    truncated: { at: /choices/0/finish_reason, equals: length }
    failed: { at: /error }
examples:
  pass:
    - reply:
        choices: [{ finish_reason: stop, message: { role: assistant, content: Green, refusal: null } }]
        usage: { prompt_tokens: 12, completion_tokens: 2 }
      expect: { text: Green, usage: { input: 12, output: 2 } }
  fail:
    - reply: { choices: [{ finish_reason: length, message: { content: Gre } }] }
      expect: truncated
    - reply: { error: { message: No model is loaded } }
      expect: failed
