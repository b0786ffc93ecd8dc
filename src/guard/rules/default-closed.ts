/** Of the defaults, those for files that most projects do not have. */
export const RARELY_MET = [
  "!.env.*.{sample,template}",
  "!.env{,.*}.{dist,defaults,tpl,schema}",
  "*.{tfstate,tfstate*.backup,kubeconfig}",
  "!**/.terraform/*.tfstate",
];

/** What every new rules file closes, and what stays closed while one is broken. A test holds the template to it. */
export const DEFAULT_CLOSED = [
  ".env",
  ".env.*",
  "!.env.example",
  "!.env.*.example",
  "!.env.sample",
  "!.env.template",
  ...RARELY_MET,
  "~/.ssh/id_*",
  "!~/.ssh/*.pub",
  "~/.aws/credentials",
  "~/.pi/agent/{auth,mcp-auth}.json",
  "~/{.npmrc,.netrc,_netrc,.git-credentials,.pypirc,.pgpass,.my.cnf,.vault-token}",
  "~/{.docker/config.json,.kube/config,.config/gh/hosts.yml,.config/gcloud/*credentials*}",
  "~/{.cargo,.gem,.terraform.d}/credentials*",
  "~/{.claude/.credentials.json,.codex/auth.json}",
  "~/{.kube/*config*,.kube/*.y*ml,.terraformrc}",
];
