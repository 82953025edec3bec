"""Keys that give themselves away by their form."""

from aios_hooks.redact.text import ALNUM, BASE64, BASE64_URL, DIGITS, HEX, UPPER, Span, Text, is_random, is_wordy

_DOTTED = BASE64_URL + "."
_PATH = BASE64_URL + "/"

# Kind, prefixes, the alphabet of the rest, and its least length.
_FORMATS = (
    ("Anthropic key", "sk-ant-", BASE64_URL, 16),
    ("OpenAI key", "sk-proj- sk-svcacct- sk-admin-", BASE64_URL, 16),
    ("API key", "sk-", BASE64_URL, 20),
    ("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", ALNUM + "_", 20),
    ("GitLab token", "glpat- gldt- glrt- glptt- glcbt- gloas- glsoat- glft- glagent- GR1348941", _DOTTED, 20),
    ("AWS access key", "AKIA ASIA ABIA ACCA", UPPER + DIGITS, 16),
    ("AWS Bedrock key", "ABSK bedrock-api-key-", BASE64, 60),
    ("Google key", "AIza GOCSPX-", BASE64_URL, 24),
    ("Google OAuth token", "ya29. 1//0", _DOTTED, 30),
    ("Slack token", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xoxc- xoxd- xoxo- xapp-", BASE64_URL, 16),
    ("Stripe key", "sk_live_ sk_test_ rk_live_ rk_test_ whsec_", BASE64, 16),
    ("npm token", "npm_", ALNUM, 30),
    ("PyPI token", "pypi-AgE", BASE64_URL, 30),
    ("AIOS token", "aios_", HEX, 64),
    ("RubyGems key", "rubygems_", HEX, 48),
    ("Docker token", "dckr_pat_ dckr_oat_", BASE64_URL, 20),
    ("Hugging Face token", "hf_ api_org_", ALNUM, 30),
    ("Groq key", "gsk_", ALNUM, 40),
    ("xAI key", "xai-", ALNUM, 40),
    ("Perplexity key", "pplx-", ALNUM, 40),
    ("Replicate token", "r8_", ALNUM, 30),
    ("NVIDIA key", "nvapi-", BASE64_URL, 40),
    ("LangSmith key", "lsv2_pt_ lsv2_sk_", ALNUM + "_", 32),
    ("Pinecone key", "pcsk_", ALNUM + "_", 40),
    ("Tavily key", "tvly-", BASE64_URL, 30),
    ("SendGrid key", "SG.", _DOTTED, 50),
    ("Brevo key", "xkeysib-", BASE64_URL, 60),
    ("Twilio key", "SK", HEX, 32),
    ("Shopify token", "shpat_ shpca_ shppa_ shpss_", ALNUM, 32),
    ("Square token", "sq0atp- sq0csp-", BASE64_URL, 22),
    ("Meta token", "EAAA EAAB EAAC EAAG EAAM", ALNUM, 56),
    ("DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", ALNUM, 40),
    ("Databricks token", "dapi", HEX, 32),
    ("Doppler token", "dp.pt. dp.st. dp.sa. dp.ct.", _DOTTED, 40),
    ("Vault token", "hvs. hvb. hvr.", BASE64_URL, 24),
    ("Pulumi token", "pul-", HEX, 40),
    ("Fly.io token", "fo1_ fm1r_ fm1a_ fm2_", BASE64 + "_-", 40),
    ("Heroku key", "HRKU-", BASE64_URL, 36),
    ("Netlify token", "nfp_", ALNUM, 36),
    ("Supabase key", "sbp_ sb_secret_", BASE64_URL, 30),
    ("PlanetScale token", "pscale_tkn_ pscale_pw_ pscale_oauth_", _DOTTED, 30),
    ("Tailscale key", "tskey-", BASE64_URL, 24),
    ("Grafana token", "glc_ glsa_", BASE64 + "_", 32),
    ("Sentry token", "sntrys_ sntryu_", BASE64 + "_", 40),
    ("New Relic key", "NRAK- NRII-", BASE64_URL, 27),
    ("Sonar token", "squ_ sqp_ sqa_", HEX, 40),
    ("CircleCI token", "CCIPAT_", ALNUM + "_", 40),
    ("Buildkite token", "bkua_", ALNUM, 40),
    ("Artifactory token", "AKCp", ALNUM, 60),
    ("Atlassian token", "ATATT ATCTT ATBB", BASE64_URL + "=", 28),
    ("Linear key", "lin_api_ lin_oauth_", ALNUM, 32),
    ("Notion token", "ntn_ secret_", ALNUM, 40),
    ("Figma token", "figd_", BASE64_URL, 32),
    ("Postman key", "PMAK-", HEX + "-", 50),
    ("1Password token", "ops_eyJ", BASE64 + "_-", 60),
    ("age key", "AGE-SECRET-KEY-1", ALNUM, 50),
    ("JWT", "eyJ", _DOTTED, 24),
    ("private key", "LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBLRVk LS0tLS1CRUdJTiBQUklWQVRFIEtFWS", BASE64, 40),
)
# These marks stand inside the key or before it. They say whose it is, and stay.
_MARKS = (
    ("Slack webhook", "hooks.slack.com/services/ hooks.slack.com/workflows/ hooks.slack.com/triggers/", _PATH, 30),
    ("Discord webhook", "discord.com/api/webhooks/ discordapp.com/api/webhooks/", _PATH, 40),
    ("Teams webhook", "webhook.office.com/webhookb2/", _PATH + "@", 60),
    ("Terraform token", ".atlasv1.", BASE64_URL + "=", 50),
    ("Telegram token", ":AA", BASE64_URL, 32),
)


def vendor_keys(text: Text) -> list[Span]:
    spans = []
    for table in (_FORMATS, _MARKS):
        for kind, prefixes, alphabet, least in table:
            for prefix in prefixes.split():
                start = text.source.find(prefix)
                while start >= 0:
                    end = rest = start + len(prefix)
                    # A long prefix is proof enough, even when it is glued to the word before.
                    if table is _MARKS or len(prefix) > 6 or text.starts_word(start):
                        end = text.skip(rest, alphabet)
                        body = text.source[rest:end].rstrip(".")
                        if len(body) >= least and _is_key(kind, body):
                            spans.append((rest if table is _MARKS else start, rest + len(body), kind))
                    start = text.source.find(prefix, end)
    return spans


def _is_key(kind: str, body: str) -> bool:
    if kind == "JWT":
        return body.count(".") >= 2
    if kind == "AWS access key":
        return len(body) <= 20
    return not is_wordy(body)


def aws_secret_keys(text: Text) -> list[Span]:
    """The secret half has no prefix. It is known by standing just after the other half, as in AWS's CSV files."""
    spans = []
    for place in text.places("akia"):
        if text.source.startswith("AKIA", place):
            for word in text.source[place + 20 : place + 140].translate(str.maketrans(",:=\"'", "     ")).split():
                if len(word) == 40 and not word.strip(BASE64) and is_random(word):
                    start = text.source.index(word, place)
                    spans.append((start, start + 40, "AWS secret key"))
    return spans
