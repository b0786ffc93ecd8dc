// Shell commands that are safe to run in a throwaway project, because of what they are built from: no word starts
// with / or ~, every variable is set first, and .. appears only in one command behind a `cd` that went one folder down.
import fc from "fast-check";

export const GUARDED_FILES = ["stash.db", "data/archive.db", "uv.lock", "migrations/001.sql"];
export const OTHER_FILES = [
  "notes.md",
  "debug.log",
  "data/tmp.csv",
  "old/a.txt",
  "src/db.py",
  "build/out.js",
];

const one = fc.constantFrom;
const text = (...parts: (string | fc.Arbitrary<string>)[]) =>
  fc
    .tuple(...parts.map((part) => (typeof part === "string" ? fc.constant(part) : part)))
    .map((words) => words.join(""));

const plain = one(...OTHER_FILES, "new.txt", "copy.db", "old", "build", "*.log", "old/*");
const guarded = one(
  ...GUARDED_FILES,
  "data",
  "migrations",
  "store/archive.db",
  "src/../stash.db",
  "./data/./archive.db",
);
const pattern = one(
  ...[
    "*.db",
    "*",
    ".",
    "s?ash.*",
    "[su]*",
    "data/*",
    "*/*.db",
    "store/",
    "store/*",
    "stash.{db,bak}",
    "{notes.md,uv.lock}",
  ],
  ...[
    "'stash'.db",
    '"data"/archive.db',
    "st\\ash.db",
    "\\*.db",
    "'*.db'",
    "$'stash\\x2edb'",
    '"$PWD/stash.db"',
    "$(echo stash.db)",
  ],
);
const atRoot = fc.oneof(plain, plain, guarded, pattern);
const inData = one(
  "archive.db",
  "tmp.csv",
  "*",
  "*.csv",
  "../stash.db",
  "../notes.md",
  "../*.lock",
  "new.txt",
);

/** A and B stand for paths. */
const PROGRAMS = [
  ...[
    "rm A",
    "rm -f A B",
    "rm -rf A",
    "rm -r -- A",
    "unlink A",
    "rmdir A",
    "shred -n1 -u A",
    "truncate -s 0 A",
    "truncate --size=1 A",
  ],
  ...[
    "mv A B",
    "mv -f A B",
    "mv -t A B",
    "mv -T A B",
    "cp A B",
    "cp -r A B",
    "cp -rT A B",
    "cp -t A B",
    "install A B",
    "ln -f A B",
  ],
  ...[
    "ln -sf notes.md A",
    "dd if=A of=B",
    "echo x > A",
    "echo x >> A",
    ": >| A",
    "echo x &> A",
    "cat A > B",
    "exec 3> A",
    "echo x 1<> A",
  ],
  ...[
    "echo x | tee A",
    "echo x | tee -a A",
    "sed -i d A",
    "sed -ni p A",
    "sed -n 'w new.txt' A",
    "sort -o A B",
    "uniq A B",
    "shuf A -o B",
  ],
  ...[
    "gzip A",
    "gzip -k A",
    "gzip -c A > B",
    "tar cf A B",
    "tar --remove-files -cf new.tar A",
    "awk '{ print }' A",
    "perl -pi -e 's/./x/' A",
  ],
  ...[
    "find A -delete",
    "find A -type f -exec rm {} +",
    "find A -name '*.db' -delete",
    "find A -name '*.log' -exec rm {} \\;",
  ],
  ...[
    "find A -type f | xargs rm",
    "echo A | xargs rm -f",
    "ls -d A | while read f; do rm $f; done",
    "printf '%s\\n' A | xargs -I{} mv {} B",
  ],
  ...[
    "cat A",
    "ls A",
    "wc -c A",
    "grep x A",
    "touch A",
    "mkdir -p A",
    "chmod u+w A",
    "echo 'rm stash.db' # A",
  ],
];

const simple = (path: fc.Arbitrary<string>) =>
  fc
    .tuple(one(...PROGRAMS), path, path)
    .map(([program, a, b]) => program.replace(/\b[AB]\b/g, (slot) => (slot === "A" ? a : b)));

const quoted = (command: string) => `'${command.replaceAll("'", "'\\''")}'`;

export const command = fc.letrec<{ any: string }>((tie) => ({
  any: fc.oneof(
    { maxDepth: 2, depthSize: "xlarge" },
    simple(atRoot),
    text(one("env X=1 ", "timeout 5 ", "nice ", "command ", "time ", "X=1 "), simple(atRoot)),
    text("(cd data && { ", simple(inData), "\n})"),
    text(
      "F=",
      one(...GUARDED_FILES, ...OTHER_FILES, "'*.db'", "data"),
      "; ",
      simple(fc.oneof(one("$F", '"$F"', "${F}", '"${F%.db}.db"'), plain)),
    ),
    text(
      "for f in ",
      atRoot,
      " ",
      atRoot,
      "; do ",
      simple(fc.oneof(fc.constant('"$f"'), plain)),
      "\ndone",
    ),
    text("act() { ", simple(fc.oneof(one('"$1"', '"$@"'), plain)), "\n}; act ", atRoot),
    text("{ ", tie("any"), "\n}", one("; ", " && ", " || ", " | "), "{ ", tie("any"), "\n}"),
    text(one("( ", "echo $( ", "cat <( "), tie("any"), "\n)"),
    text("if [ -e notes.md ]; then ", tie("any"), "\nelse ", tie("any"), "\nfi"),
    text("case x in x) ", tie("any"), "\n;; esac"),
    text(one("bash -c ", "eval ", "bash <<< "), tie("any").map(quoted)),
  ),
})).any;
