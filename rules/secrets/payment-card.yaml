# A network's prefix and length, and a valid check digit. Decimals, ids and parts of addresses are left alone.
message: Payment card number
pattern: '\b(?=[2-6]\d{3}[ -]?\d{4})(?<![/%+@.]|(?<!(?:[Cc]ard|[Cc]art.o|[Vv]isa) ?)[#-]|\d{4} |\b[A-Z]{2}\d\d |\d,(?!\d{15,16},\d\d/)|(?<!(?:[Cc]ard|CARD|[Cc]artao|cc|pan)\w{0,8})=)(?<![Tt]est card\D{0,20}|de teste\D{0,20}|(?:\b|_)(?:id|ID)\W{1,4}|[a-z]Id\W{1,4})(?<secret>(?:4\d{3}|5[0-5]\d\d|2[2-7]\d\d|35\d\d|6[02-5]\d\d)(?<gap>[ -]?)\d{4}\k<gap>\d{4}\k<gap>\d{4}|3[47]\d\d[ -]?\d{6}[ -]?\d{5}|3[068]\d\d[ -]\d{6}[ -]\d{4})(?![\w-]|\.\d|,\d(?!\d/)|(?<= \d{4}) \d{4}\b)'
check: luhn
examples:
  pass:
    - "Order 4{{repeat:1:14}}2 has shipped."
    - "x: 0.4{{repeat:1:15}}"
    - "https://host.internal/status/4{{repeat:1:15}}"
    - "Use the test card 4{{repeat:1:15}}"
    - "1000 2000 3000 4000 5000 6000"
    - "IBAN DE10 4{{repeat:1:3}} 1111 1111 1111 13"
  fail:
    - "Card: 4{{repeat:1:15}}"
    - "Cartão {{repeat:5:1}}555 5555 5555 4444, validade 12/31"
    - "amex {{repeat:3:1}}782-822463-10005"
    - "card_number=4{{repeat:1:15}}"
    - "7,4{{repeat:1:15}},12/31"
    - "Card #4{{repeat:1:15}}"
    - "4{{repeat:1:15}} 1231"
