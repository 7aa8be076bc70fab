message: Password stated in a sentence
keywords: [pass, senha, pwd]
pattern: '(?i)(?:(?:pass(?:word|phrase|code)|pwd|senha|palavra-passe)\b(?:\*\*)?(?:(?<=senha|-passe)|(?!\s[a-z])|(?= (?:is|was|will|remains|became|for|of|to|on|at|in|as|from|that|which|I|we|you|s?he|they|here|there|now|used|today)\b)|(?= [^\s]{0,40}[^a-z\s]))(?:(?: [^\s.!?;:]{1,30}(?:\.\w{1,20}){0,3}){0,7}?(?:\s{1,4}(?:is|was|will be|remains|became|é|e\u0301|\ufffd|eh|e|era|foi|será|sera|fica|ficou|continua)(?: (?:now|still|currently|just|set to|agora|ainda|sendo|esta|essa))?:?|:| =)|(?: [^\s.!?;:]{1,30}){0,6}? (?:to|para|pra|como|as)(?<=\b(?:set|reset|chang|updat|mud|troq|troc|alter|defin|redefin)\w{0,6} [^\n]{1,100})|(?<=\b(?:with|using|use|and|com|usando|e)(?: the| a)? \w{3,10})| [-–—]|[''’]s|(?-i:(?= (?=\S{0,40}[a-z])(?=\S{0,40}[A-Z])(?=\S{0,40}\d)[\w!@#$%&*]{8,64}\.?(?:[\r\n]|$))))\s{1,4}(?:["''`“‘]|\*\*?|==(?=\S{6,60}==))?)(?<secret>(?<=["“])[^"”\s][^"”\r\n]{5,199}(?=["”])|(?<=[''‘])[^''’\s][^''’\r\n]{5,199}(?=[''’])|(?<=`)[^`\s][^`\r\n]{5,199}(?=`)|[^\s"''`“‘*=>|](?:(?![&;]\w{1,30}=|</|\\n|\)?\]\()[^\s"''`”’,，。]){5,511}(?<![.;:?)\]}|\\>]|\*\*|\*(?=\*)))|(?:password|senha)\b(?! [a-z]{5})(?<=(?:^|[\s"''`])(?<secret>[^\s"''`]{8,64})["''`]? (?:is|as|é|como) (?:(?:the|my|our|a|minha|nossa) )?(?:[\w-]{1,20} )?(?:password|senha))'
allow:
  - "^[a-zà-ú-]+!+$"
  - "^[A-Z]{2,10}-\\d{1,6}$"
check: credential
generic: true
examples:
  pass:
    - "The password is stored in the vault."
    - "A password is base64-encoded in transit."
    - "The password was changed on 2024-03-01."
    - "Passwords need 12 characters."
    - "A senha é obrigatória."
    - "A senha fica no cofre da equipe."
    - "The password is SHA-256 hashed."
    - "The password is `${DB_PASSWORD}`."
    - "The password for staging is in 1Password."
    - "Send the password to ana2@host.org"
    - "The password reset ticket is OPS-4821."
    - "The password is wrong!"
    - "A senha é obrigatória!"
    - "Password ticket: OPS-4821"
  fail:
    - "The password is {{random:14}}"
    - "The {{repeat:p:1}}assword for the staging database is Tulip#2031."
    - "My wifi {{repeat:p:1}}assword is \"blue-horse-42\""
    - "A {{repeat:s:1}}enha do banco é Girassol2024!"
    - "a {{repeat:s:1}}enha do wifi e {{random:12}}"
    - "I changed the {{repeat:p:1}}assword to Maple!Leaf9"
    - "Troquei a {{repeat:s:1}}enha para Jabuti#77"
    - "Log in as admin with {{repeat:p:1}}assword Winter2031"
    - "{{repeat:S:1}}enha do roteador: pitanga88"
    - "Use {{random:14}} as the admin password."
    - "wifi {{repeat:p:1}}assword Tulip2031!"
