summary: English only. The most accurate with questions, at half the speed.
licence: MIT
repository: intfloat/e5-small-v2
revision: ffb93f3bd4047442299a41ebb6fa998a38507c52
files:
  weights:
    path: model.safetensors
    sha256: 45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1
    bytes: 133466304
  tokenizer:
    path: tokenizer.json
    sha256: d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66
    bytes: 711396
  config:
    path: config.json
    sha256: 5dfb0363cd0243be179c03bcaafd1542d0fbb95e8cbcf575fff3e229342adc2f
    bytes: 615
pooling: mean
max_tokens: 256
prefixes:
  query: "query: "
  passage: "passage: "
examples:
  pass: [intfloat/e5-small-v2]
  fail: [intfloat/e5-small]
