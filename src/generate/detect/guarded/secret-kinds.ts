// The kinds of file in which people keep secrets, by name and by text.
import { EXAMPLE_WORD } from "../../../guard/masks/committed-text.ts";
import { isPlaceholder } from "../../../guard/masks/ordinary.ts";
import { findSecrets } from "../../../guard/masks/secrets.ts";
import { ofAllStacks } from "../stacks.ts";

export const ENV_FILE = /^\.env(\..+)?$/;
/** The rules template opens these itself. */
export const ALREADY_OPEN = /^\.env(\..*)?\.(example|sample|template|dist|defaults|tpl|schema)$/;
export const EXAMPLE_NAME = new RegExp(`${EXAMPLE_WORD.source}|(^|[._-])schema([._-]|$)`, "i");
export const FOR_TESTS = /[._-](test(s|ing)?|ci|e2e|cypress)([._-]|$)/i;
/** Where people put their own keys, even if the file is committed. */
export const PERSONAL_ENV = /^\.env$|\.local$/;

/** Settings, which many teams commit and others fill with secrets. */
export const SETTINGS = [/^(\.envrc(\.\w+)?|\.npmrc|\.yarnrc\.yml)$/i, /\.tfvars(\.json)?$/i];

/** Secret, unless it is committed. */
export const CREDENTIALS = [
  /^(\.dev\.vars|\.netrc|\.pgpass|\.secrets|\.vault[_-]?pass\w*|id_(rsa|ecdsa|ed25519))$/i,
  /^(\.?(secrets?|credentials)\.(json|ya?ml|toml)|talosconfig)$/i,
  /^\.?kube[_-]?config([_-][\w-]+)?(\.(ya?ml|conf))?$/i,
  /^\.env[_-](local|dev(elopment)?|prod(uction)?|staging|secrets?)$/i,
  /[_-]token\.txt$/i,
  /[_-]kubeconfig(\.ya?ml)?$/i,
  /(service[_-]?account|client_secret|firebase-adminsdk)[\w.-]*\.json$/i,
  /^((gcp|gcloud|google|firebase|sa)[_-](sa[_-])?(key|credentials)|sa)\.json$/i,
  /\b\.(env|p12|pfx|p8|ppk|jks|jceks|bks|keystore|kdbx)$/i,
  ...ofAllStacks(({ files }) => files?.credentials),
];

/** A certificate or a slide deck may have such a name too. */
export const MAYBE_KEY = /\.(pem|key)$/i;
/** Every Android developer has the same one, and its password is public. */
export const DEBUG_KEYSTORE = "debug.keystore";

/** The rules template closes these itself. */
export const ALREADY_CLOSED = /\.(tfstate(.*\.backup)?|kubeconfig)$/;

/** Names that say nothing of what the file holds, and the text that gives a key or a kubeconfig away. */
export const ANY_NAME = /\.(json|ya?ml|conf|pem|key)$|^config$/i;
export const KEY_TEXT =
  /-----BEGIN [A-Z ]*PRIVATE KEY|"type":\s*"service_account"|^ *-? *(client-key|certificate-authority)-data: \S|^current-context:[\s\S]*^ +token: \S/m;

/** In a .env file, where any such setting is likely to be real. */
export const SET_SECRET =
  /^[^#=\n]*(KEY|SECRET|TOKEN|PASS|PWD|CREDENTIAL)\w*[ \t]*=[ \t]*["']?[^\s"'$]/im;

/** Stricter, since `key_name = "deployer"` and `_authToken=${NPM_TOKEN}` are ordinary in settings. */
const LITERAL_SECRET =
  /^[^#;=\n]{0,200}(secret|token|pass(word|wd)?|(api|secret|access|private)_?key|_auth)["']?[ \t]*[=:][ \t]*["']?([^\s"'$<`]{8,})/gim;
/** Wider than the masker's test, which must never take a real key for a placeholder. */
export const isPlaceholderValue = (value: string): boolean =>
  isPlaceholder(value) || /your|change.?(me|this)|replace|dummy|xxx|todo|^op:/i.test(value);

export const holdsSecret = (text: string): boolean =>
  findSecrets(text).length > 0 ||
  [...text.matchAll(LITERAL_SECRET)].some((match) => !isPlaceholderValue(match.at(-1) ?? ""));

export const isOneOf = (kinds: RegExp[], name: string): boolean =>
  kinds.some((kind) => kind.test(name));
