message: Azure storage or service bus key
keywords: [accountkey, sharedaccesskey]
pattern: "(?i)(?:Account|SharedAccess)Key=(?<secret>[A-Za-z0-9+/]{40,90}={0,2})"
min_entropy: 3
check: not_placeholder
examples:
  pass:
    - "AccountName=files;AccountKey={{repeat:x:86}}=="
  fail:
    - "AccountName=files;AccountKey={{random:86}}=="
