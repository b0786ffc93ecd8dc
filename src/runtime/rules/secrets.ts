// Finds credentials in text by their shape. Nothing here needs Pi or the disk.

export interface Secret {
  /** Such as "a GitHub token". Safe to show. */
  kind: string;
  line: number;
  /** Never show this. */
  value: string;
}

/** Where a pattern has a group, that is the secret. The first kind that matches names it. */
const SHAPES: Record<string, RegExp> = {
  "a private key": /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:\s|\\n){1,40}([\w+/=]{20,})/g,
  "an Anthropic key": /\bsk-ant-[\w-]{20,}/g,
  "an API key":
    /\b(?:sk-(?=[\w-]{0,80}\d)(?=[\w-]{0,80}[A-Za-z\d]{16})[\w-]{20,}|(?:gsk_|xai-|hf_)[A-Za-z\d]{30,})/g,
  "a GitHub token": /\b(?:gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{30,})/g,
  "a GitLab token": /\bglpat-[\w-]{20,}/g,
  "an AWS access key": /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/g,
  "a Google API key": /\bAIza[\w-]{35}/g,
  "a Slack token": /\bxox[abeprs]-\d[\w-]{15,}/g,
  "a Stripe key": /\b[rs]k_live_[A-Za-z\d]{16,}/g,
  "an npm token": /\bnpm_[A-Za-z\d]{36}\b/g,
  "a signed token": /(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}/g,
  "a password in a URL": /:\/\/[\w.%-]{1,64}:(?=[^\s@/]{0,64}\d)([^\s@/$<{]{8,200})@/g,
  "a password or key":
    /(?:(?:api[_-]?key|secret|token|password|access[_-]key)["']?[ \t]{0,4}[:=][ \t]{0,4}["']?|\bBearer )(?=[\w+/=-]{0,80}\d)(?=[\w+/=-]{0,80}[a-z\d]{16})([\w+/=-]{20,200})(?![\w(.])/gi,
};

/** What docs write where a secret would go. */
const STAND_IN = /example|your[_-]|placeholder|changeme|redacted|x{6}|0{10}|\*{3}/i;

export function findSecrets(text: string): Secret[] {
  const found = new Map<number, Omit<Secret, "line">>();
  for (const [kind, shape] of Object.entries(SHAPES)) {
    for (const match of text.matchAll(shape)) {
      const value = match[1] ?? match[0];
      const start = match.index + match[0].lastIndexOf(value);
      if (!STAND_IN.test(value) && !found.has(start)) found.set(start, { kind, value });
    }
  }
  let line = 1;
  let counted = 0;
  return [...found]
    .sort(([a], [b]) => a - b)
    .map(([start, secret]) => {
      line += text.slice(counted, start).split("\n").length - 1;
      counted = start;
      return { ...secret, line };
    });
}

/** Every line of a private key. Its shape above holds only the first. */
const KEY_BODY =
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:\s|\\n){1,40})[\w+/=]{20,}(?:(?:\s|\\n){1,40}(?:[\w+/=]{20,}|[\w+/=]+(?=(?:\s|\\n){1,40}-----END)))*/g;

export const maskSecrets = (text: string): string =>
  findSecrets(text).reduce(
    (safe, { value }) => safe.replaceAll(value, "[secret]"),
    text.replace(KEY_BODY, "$1[secret]"),
  );
