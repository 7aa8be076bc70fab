summary: Ollama on this machine
cost: None, with a model that runs here. Ollama passes requests for its cloud models on.
base_url: http://localhost:11434/api
request:
  method: POST
  url: "{{base_url}}/chat"
  body:
    model: "{{model}}"
    stream: false
    # By default a prompt that outgrows a 4k context loses its start, without a word.
    truncate: false
    options: { num_ctx: 16384, num_predict: "{{max_tokens}}" }
    format: "{{schema}}"
    messages:
      - { role: system, content: "{{system}}" }
      - { role: user, content: "{{prompt}}" }
response:
  text: /message/content
  usage: { input: /prompt_eval_count, output: /eval_count }
  message: /error
  errors:
    truncated: { at: /done_reason, equals: length }
examples:
  pass:
    - reply: { message: { role: assistant, content: Green }, done_reason: stop, prompt_eval_count: 12, eval_count: 2 }
      expect: { text: Green, usage: { input: 12, output: 2 } }
  fail:
    - reply: { message: { content: Gre }, done_reason: length }
      expect: truncated
    - reply: { error: model not found }
      expect: failed
