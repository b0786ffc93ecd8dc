# What the agent may not do. An edit applies at once; try it with /guard <command>.
# Whatever this file says, .pi/ and the home folder cannot be deleted, and a write under .pi/ asks first
# (but for prompts, skills and expertise).
#
# A path is a glob. A bare name matches at any depth in the project, one with an inner / or ./ from its root, and one
# that starts with / or ~ is absolute. A folder covers all that is in it. "!path" is an exception to the lines above it.

# May not even be read.
zeroAccessPaths:
  - .env
  - .env.*
  - "!.env.example"
  - "!.env.*.example"
  - "!.env.sample"
  - "!.env.template"
  - "!.env.*.{sample,template}"
  - "!.env{,.*}.{dist,defaults,tpl,schema}"
  - "*.{tfstate,tfstate*.backup,kubeconfig}"
  - "!**/.terraform/*.tfstate"
  - ~/.ssh/id_*
  - "!~/.ssh/*.pub"
  - ~/.aws/credentials
  - ~/.pi/agent/{auth,mcp-auth}.json
  - ~/{.npmrc,.netrc,_netrc,.git-credentials,.pypirc,.pgpass,.my.cnf,.vault-token}
  - ~/{.docker/config.json,.kube/config,.config/gh/hosts.yml,.config/gcloud/*credentials*}
  - ~/{.cargo,.gem,.terraform.d}/credentials*
  - ~/{.claude/.credentials.json,.codex/auth.json}
  - ~/{.kube/*config*,.kube/*.y*ml,.terraformrc}

# May only be read.
readOnlyPaths: []

# May be changed, but not deleted, moved, emptied or replaced. If a script deletes one, the guard puts it back.
noDeletePaths:
  - ./.git/
  - "!./.git/**/*.lock"
  - "!./.git/hooks/*"

# Unless git tracks them, these get no checkpoint, and rm -r may delete them without asking.
disposablePaths:
  - "{node_modules,.venv,venv,.tox,.nox,*.egg-info}"
  - "{build,dist,out,target,obj,_build,_site,.next,.nuxt,.output,.svelte-kit}"
  - "{.dart_tool,DerivedData,.build,Pods,.terraform}"
  - "{__pycache__,.cache,.*_cache,.*-cache,.turbo,.vite,.gradle,.hypothesis}"
  - "{coverage,.coverage,htmlcov,.nyc_output,test-results,playwright-report}"
  - var/cache/*
  - ~/.cache/*
  - "{tmp,.tmp,*.tmp,*.log,*.pyc,*.o,*.tsbuildinfo,.DS_Store}"

# Limits on the checkpoints for /undo: their age, the largest file that is kept, and their size in all.
undo: { days: 14, megabytes: 100, totalMegabytes: 1000 }

# Groups of commands that ask first. Their reading and dry-run forms are free. Take out a group to allow its commands.
askBefore:
  - git # git reset --hard
  - cloud # aws s3 rm
  - kubernetes # helm uninstall
  - infrastructure # terraform destroy
  - containers # docker system prune
  - databases # prisma migrate reset
  - hosts # gh repo delete
  - publishing # npm publish
  - processes # pkill
  - disks # mkfs

# Regular expressions. Each sees every command, and the SQL and inline code that will run, but not text that is only
# quoted. A match blocks, or asks with `ask: true`. `only: sql` keeps a pattern to what is sent to a database.
bashToolPatterns:
  # SQL
  - reason: DROP destroys data
    pattern: '\bDROP\s+(?!NOT NULL|DEFAULT|CONSTRAINT)\w'
    only: sql
  - reason: DELETE FROM destroys data
    pattern: '\bDELETE\s+(\w+\s+)?FROM\b'
    only: sql
  - reason: TRUNCATE destroys data
    pattern: '\bTRUNCATE\s+[\w"`]'
    only: sql
  # Other
  - reason: this runs a download as a script
    pattern: '^(curl|wget)\b.*\| (sudo (-\S+ )*)?(ba|z|da)?sh\b'
    ask: true
  - reason: this changes the harness itself
    pattern: '^(create-)?harness (remove\b|.* --force)'
    ask: true
