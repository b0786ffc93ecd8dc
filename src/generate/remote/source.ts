// `git+<url>#<ref>`: where a team's modules come from.
import { attempt } from "../../shared/disk.ts";
import { UserError } from "../../shared/errors.ts";

export interface Source {
  /** As it is recorded and shown. */
  from: string;
  /** As git is given it. Neither holds credentials. */
  url: string;
  /** Absent: the repository's default branch. */
  ref?: string;
  /** From an https URL, for this run's fetch alone. */
  login?: Login;
}

export interface Login {
  origin: string;
  user: string;
  password: string;
}

export const PROTOCOLS = ["https", "ssh", "file"];

const FORM =
  "Write git+https://host/path, git+ssh://git@host/path or git+file:///path, then #<branch, tag or commit> if you want one.";

/** What git refuses in a ref's name, and what it would take for an option or a refspec. */
const NOT_A_REF = /^[-+/]|[\s\p{Cc}~^:?*[\\]|\.\.|@\{|\/\/|[/.]$/u;

/** `place` names where it was written. No error quotes it, since a URL that cannot be read may hide a password anywhere. */
export function parseSource(text: string, place: string): Source {
  const refuse = (why: string) => new UserError(`${place}  ${why}`);
  const [, address = "", protocol = "", ref] =
    /^git\+(([a-z]+):\/\/[^#]*)(?:#(.*))?$/is.exec(text) ?? [];
  if (!PROTOCOLS.includes(protocol.toLowerCase()))
    throw refuse(`takes a repository over https, ssh or file. ${FORM}`);

  const url = /\p{Cc}/u.test(address) ? undefined : attempt(() => new URL(address));
  if (!url || url.pathname.length < 2) throw refuse(`is not a repository's URL. ${hint(address)}`);
  const mistake = mistakeIn(url);
  if (mistake) throw refuse(mistake);
  if (ref && NOT_A_REF.test(ref))
    throw refuse("has no branch, tag or commit after #. Name one, or leave the # out.");

  const login = loginOf(url);
  if (login && /\p{Cc}/u.test(login.user + login.password))
    throw refuse("has a control character in its user or password. Take it out.");
  url.password = "";
  if (url.protocol === "https:") url.username = "";
  return {
    from: `git+${url.href}${ref ? `#${ref}` : ""}`,
    url: url.href,
    ref: ref || undefined,
    login,
  };
}

function hint(address: string): string {
  if (/^ssh:\/\/([^/@]*@)?[^/:@]+:[^\d/][^@]*$/i.test(address))
    return "Put / after the host, in place of the colon: git+ssh://git@host/team/modules.git";
  return `${FORM} In a password, write / # ? and @ as %2F %23 %3F and %40.`;
}

function mistakeIn({ protocol, username, hostname, pathname, href }: URL): string | undefined {
  if (href.includes("?"))
    return "has a query, which would be recorded. Take it out, and give git any token through a credential helper.";
  if (protocol === "file:")
    return hostname
      ? "needs a path from the disk's root, such as git+file:///srv/team."
      : undefined;
  // With a bare / in a password, what comes before it reads as the host.
  if (pathname.includes("@"))
    return "has an @ in its path. Write that as %40, and a / in a password as %2F.";
  const isOption = (part: string) => decoded(part).startsWith("-");
  if (!hostname || isOption(hostname) || (protocol === "ssh:" && isOption(username)))
    return `names no host, or a host or user that starts with -. ${FORM}`;
  return undefined;
}

function loginOf({ protocol, origin, username, password }: URL): Login | undefined {
  if (protocol !== "https:" || !(username || password)) return undefined;
  return { origin, user: decoded(username), password: decoded(password) };
}

const decoded = (part: string): string => attempt(() => decodeURIComponent(part)) ?? part;

/** How messages name the top of a repository at one commit, such as `team@1a2b3c4`. */
export function labelOf({ url }: Source, commit: string): string {
  const name = /([\w.-]+?)(\/?\.git)?\/*$/.exec(url)?.[1] ?? "modules";
  return `${name}@${short(commit)}`;
}

export const short = (commit: string): string => commit.slice(0, 7);
