message: only lets the agent go on, and asks for nothing new
patterns:
  - "(?i)^(?:(?:y|yes|yep|yeah|ok|okay|sure|good|great|fine|perfect|please|thanks|thank you|go on|go ahead|carry on|continue|proceed|do it|looks good|sounds good|lgtm|sim|s[ií]|pode|continua|obrigad[oa]|gracias|vale)[\\s,.!]{0,4}){1,6}$"
  - "^/(?:compact|clear|exit|quit)$"
examples:
  pass:
    - Yes, and rename the column too
    - Continue the migration from step 3
  fail:
    - "yes"
    - OK, go on.
    - Looks good, thanks!
    - /compact
