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
  - "!.env.sample"
  - "!.env.template"
  - ~/.ssh/id_*
  - "!~/.ssh/*.pub"
  - ~/.aws/credentials

# May only be read.
readOnlyPaths: []

# May be changed, but not deleted, moved, emptied or replaced. If a script deletes one, the guard puts it back.
noDeletePaths:
  - ./.git/
  - "!./.git/**/*.lock"
  - "!./.git/hooks/*"
  - stash.db

# rm -r asks first, except for these and for temporary folders.
disposablePaths:
  - "{node_modules,.venv,venv,.tox,.nox,*.egg-info}"
  - "{build,dist,out,target,obj,_build,_site,.next,.nuxt,.output,.svelte-kit}"
  - "{__pycache__,.cache,.*_cache,.*-cache,.turbo,.vite,.gradle,.hypothesis}"
  - "{coverage,.coverage,htmlcov,.nyc_output,test-results,playwright-report}"
  - ~/.cache/*
  - "{tmp,.tmp,*.tmp,*.log,*.pyc,*.o,*.tsbuildinfo,.DS_Store}"

# Work that git cannot give back is copied before a call destroys it, for /undo. A call with more than `megabytes` asks.
undo: { days: 14, megabytes: 100, totalMegabytes: 1000 }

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
  # Git
  - reason: git reset --hard discards uncommitted work
    pattern: '^git reset\b.* --hard\b'
    ask: true
  - reason: git clean deletes untracked files
    pattern: '^git clean\b(?!.* (-[a-z]*n|--dry-run)).* (-\w*f|--force)'
    ask: true
  - reason: this discards uncommitted work
    pattern: '^git (checkout|restore(?!.* (--staged|-S) )|restore.* (--worktree|-W))\b.* (\./?|:/)( |$)'
    ask: true
  - reason: this discards uncommitted work
    pattern: '^git (checkout|switch)\b.* (-f|--force|--discard-changes)( |$)'
    ask: true
  - reason: this discards the work in a worktree
    pattern: '^git worktree remove\b.* (-f|--force)'
    ask: true
  - reason: a force push rewrites shared history
    pattern: '^git push\b.* (-[a-z]*f|--force|--mirror|\+\S)'
    ask: true
  - reason: this deletes a remote branch
    pattern: '^git push\b.* (-d\b|--delete|:\S)'
    ask: true
  - reason: git cannot undo this
    pattern: '^git (stash clear|reflog expire|filter-branch|filter-repo)\b'
    ask: true
  # Databases and infrastructure. Delete what your project does not use.
  - reason: this resets a database
    pattern: '\b(migrate[ :](reset|fresh|refresh)|(db|database|schema|pg|ecto)[ :.](reset|drop|wipe|purge))\b'
    ask: true
  - reason: this resets a database
    pattern: '((manage\.py|django-admin) (flush|reset_db)|alembic downgrade base|flyway clean|rollback --all|--force-reset|--accept-data-loss)\b'
    ask: true
  - reason: this drops a database
    pattern: '(?i)^(dropdb|mysqladmin\b.* drop|redis-cli\b.* flush(all|db))\b|\.(dropDatabase|drop_all)\('
    ask: true
  - reason: this deletes Docker volumes
    pattern: '^docker[ -](compose\b.* down\b.* (-v|--volumes)|volume (rm|prune)|system prune.* --volumes)\b'
    ask: true
  - reason: this cannot be undone
    pattern: '^(terraform|tofu|pulumi) destroy\b|^(mkfs|wipefs)\b'
    ask: true
  # Other
  - reason: this runs a download as a script
    pattern: '^(curl|wget)\b.*\| (sudo (-\S+ )*)?(ba|z|da)?sh\b'
    ask: true
  - reason: this changes the harness itself
    pattern: '^(create-)?harness (remove\b|.* --force)'
    ask: true
