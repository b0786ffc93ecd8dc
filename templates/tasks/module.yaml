summary: the model names its task before it changes files
order: 50
preset: default
commands: [tilldone]
tools: [tilldone]
proseTools: [tilldone]
next:
  - >-
    {{#unless (eq tasks.gate "off")}}{{#if (eq tasks.gate "changes")}}Changes{{else}}Tools{{/if}}
    wait until a task is in progress. /tilldone off lifts that.{{/unless}}
files:
  - from: extensions/tilldone.ts.hbs
