summary: About 50 languages. A question in one finds notes in another.
default: true
licence: Apache-2.0
repository: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
revision: e8f8c211226b894fcb81acc59f3b34ba3efd5f42
files:
  weights:
    path: model.safetensors
    sha256: eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b
    bytes: 470641600
  tokenizer:
    path: tokenizer.json
    sha256: 2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8
    bytes: 9081518
  config:
    path: config.json
    sha256: 6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e
    bytes: 645
pooling: mean
max_tokens: 128
examples:
  pass: [multilingual-minilm-l12-v2, paraphrase-multilingual-MiniLM-L12-v2]
  fail: [all-MiniLM-L12-v2]
