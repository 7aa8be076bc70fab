summary: Groq's API
data_policy_url: https://console.groq.com/docs/your-data
cost: Billed by the token, at the model's price. A question is about 4,000 tokens.
default_model: openai/gpt-oss-20b
base_url: https://api.groq.com/openai/v1
auth: { header: Authorization, prefix: "Bearer ", env: GROQ_API_KEY }
request:
  method: POST
  url: "{{base_url}}/chat/completions"
  body:
    model: "{{model}}"
    max_completion_tokens: "{{max_tokens}}"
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
