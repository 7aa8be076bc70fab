summary: Google's Gemini API
data_policy_url: https://ai.google.dev/gemini-api/terms
cost: Billed by the token; a question is about 4,000. On the free tier, Google may train on what you send.
default_model: gemini-3.5-flash-lite
base_url: https://generativelanguage.googleapis.com/v1beta
auth: { header: x-goog-api-key, env: GEMINI_API_KEY }
request:
  method: POST
  url: "{{base_url}}/models/{{model}}:generateContent"
  body:
    systemInstruction: { parts: [{ text: "{{system}}" }] }
    contents: [{ role: user, parts: [{ text: "{{prompt}}" }] }]
    generationConfig:
      maxOutputTokens: "{{max_tokens}}"
      responseMimeType: application/json
      responseJsonSchema: "{{schema}}"
response:
  text: /candidates/0/content/parts/*/text
  usage: { input: /usageMetadata/promptTokenCount, output: /usageMetadata/candidatesTokenCount }
  errors:
    truncated: { at: /candidates/0/finishReason, equals: MAX_TOKENS }
    refused:
      - { at: /promptFeedback/blockReason }
      - { at: /candidates/0/finishReason, equals: [SAFETY, RECITATION, LANGUAGE, BLOCKLIST, PROHIBITED_CONTENT, SPII] }
    failed: { at: /candidates/0/finishReason, equals: OTHER }
examples:
  pass:
    - reply:
        candidates: [{ finishReason: STOP, content: { parts: [{ text: Gre }, { text: en }] } }]
        usageMetadata: { promptTokenCount: 12, candidatesTokenCount: 2 }
      expect: { text: Green, usage: { input: 12, output: 2 } }
  fail:
    - reply: { candidates: [{ finishReason: MAX_TOKENS, content: { parts: [{ text: Gre }] } }] }
      expect: truncated
    - reply: { promptFeedback: { blockReason: SAFETY } }
      expect: refused
