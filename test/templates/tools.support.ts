export const AWKWARD = [
  "two  words",
  "",
  'it\'s "quoted" \\',
  "$(touch ran) `touch ran` $HOME",
  "'; touch ran; '",
  '"; touch ran; "',
  "a\ntouch ran",
  "* ~ {a,b} {x} $& !!",
  "日本語 🙂",
];
