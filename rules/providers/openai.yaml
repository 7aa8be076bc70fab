summary: OpenAI's API
data_policy_url: https://developers.openai.com/api/docs/guides/your-data
cost: Billed by the token. With gpt-6-luna, about $0.001 a question.
default_model: gpt-6-luna
base_url: https://api.openai.com/v1
auth: { header: Authorization, prefix: "Bearer ", env: OPENAI_API_KEY }
request:
  method: POST
  url: "{{base_url}}/chat/completions"
  body:
    model: "{{model}}"
    max_completion_tokens: "{{max_tokens}}"
    store: false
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
