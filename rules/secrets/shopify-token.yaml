message: Shopify token
keywords: [shpat_, shpca_, shppa_, shpss_]
pattern: "(?<![A-Za-z0-9])(?<secret>shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32})"
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "shpat_{{repeat:0:32}}"
  fail:
    - "shpat_{{random:32:hex}}"
