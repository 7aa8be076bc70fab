message: Stripe secret key
keywords: [k_live_, k_test_, k_prod_, whsec_]
pattern: "(?<![A-Za-z0-9])(?<secret>(?:[sr]k_(?:live|test|prod)|whsec)_[A-Za-z0-9]{16,255})"
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "sk_live_{{repeat:x:24}}"
    - "pk_live_{{random:24}}"
  fail:
    - "sk_live_{{random:24}}"
    - "rk_test_{{random:99}}"
    - "whsec_{{random:32}}"
