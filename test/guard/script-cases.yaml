# A project's shell scripts, Taskfile and mise tasks, and what the guard says to each command. Model-labelled.
# All of it is text for the guard to judge. Never run it. data/app.db is a no-delete file.
files:
  reset.sh: |
    #!/bin/sh
    docker compose down -v
  plain: dropdb shop
  tool.py: |
    #!/usr/bin/env python3
    dropdb = shop
  scripts/wipe: |
    #!/usr/bin/env bash
    set -euo pipefail
    cd "$(dirname "$0")/.."
    rm data/app.db
  scripts/here.sh: |
    HERE="$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")" &>/dev/null && pwd)"
    . "$HERE/lib.sh"
    wipe "${0%/*}/../data/app.db"
  scripts/lib.sh: |
    wipe() { rm -f "$1"; }
    tidy() { rm -rf "$(some-tool --print-cache)"; }
    need() { command -v "$1" >/dev/null && return; exit 1; }
    again() { again; }
    DB=data/app.db
  scripts/needs.sh: |
    source scripts/lib.sh
    need psql
    again
    dropdb shop
  scripts/test: |
    #!/bin/sh
    source .env
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    git worktree add "$work/tree" && git worktree remove --force "$work/tree"
    rm -rf dist "$(go env GOCACHE)"
    rm -rf src && mkdir src
    pytest "$@"
  scripts/scrub.sh: rm -rf uploads && mkdir uploads
  scripts/show.sh: cat .env
  scripts/loop.sh: bash scripts/loop.sh; pkill node
  scripts/broken.sh: if [ -f a ; then ((( "
  scripts/with-env: exec env A=1 "$@"
  dev.sh: |
    #!/bin/bash
    command=${1:-help}
    main() {
      case "$command" in
        test|lint) pytest ;;
        re*) docker compose down -v ;;
        *) echo usage; exit 1 ;;
      esac
    }
    main "$@"
  up.sh: |
    #!/bin/bash
    FRESH=false
    while [[ $# -gt 0 ]]; do
      case $1 in
        --fresh) FRESH=true; shift ;;
        --port) shift 2 ;;
        -h) echo usage; exit 0 ;;
        *) shift ;;
      esac
    done
    if [ "$FRESH" = true ]; then docker compose down -v; elif [ -n "$PUSH" ]; then docker push a; fi
  options.sh: |
    while getopts "cp:" option; do case $option in c) CLEAN=1 ;; esac; done
    shift $((OPTIND - 1))
    [ "${CLEAN:-0}" -eq 1 ] && dropdb shop
    [ "$1" != publish ] || npm publish
  sure.sh: |
    if [ "$1" != --yes ]; then echo "Pass --yes"; exit 1; fi
    dropdb shop
  asks.sh: |
    read -p "Sure? " answer
    [ "$answer" = y ] || exit
    dropdb shop
  system.sh: |
    system=$(uname)
    if [ "$system" = Linux ]; then dropdb shop; fi
  status.sh: |
    pytest; failed=$?
    if [ $failed -ne 0 ]; then dropdb shop; fi
  counts.sh: |
    n=0; ((n++))
    if [ $n -gt 0 ]; then dropdb shop; fi
  loaded.sh: |
    . ./.env
    if [ "${FRESH:-no}" = yes ]; then dropdb shop; fi
  early.sh: |
    choose() { FRESH=yes; [ -f a ] && return; FRESH=no; }
    choose
    [ $FRESH = no ] || dropdb shop
  scripts/installed.sh: |
    #!/bin/sh
    [ "$(basename "$(dirname "$PWD")")" = node_modules ] || [ "$1" = anyway ]
  prepare.sh: if scripts/installed.sh "$@"; then ./reset.sh; fi
  gradlew: |
    #!/bin/sh
    pkill java
  node_modules/.bin/tool: |
    #!/bin/sh
    pkill node
  .venv/bin/activate: rm -rf src
  package.json: '{ "scripts": { "fresh": "./reset.sh", "dev": "bash dev.sh" } }'
  Makefile: "fresh:\n\t@sh scripts/wipe\n"
  Taskfile.yml: |
    version: '3'
    includes:
      api: { taskfile: ./apps/api, dir: ./apps/api, aliases: [a], vars: { NAME: shop } }
      flat: { taskfile: ./more.yml, flatten: true }
      gone: { taskfile: ./gone.yml, optional: true }
    vars:
      OUT: dist
      DB: '{{.ROOT_DIR}}/data/app.db'
      TOP: { sh: git rev-parse --show-toplevel }
    x-shared: &shared { dir: data }
    tasks:
      default: { deps: [clean] }
      clean: rm -rf {{.OUT}}
      down: { aliases: [d], cmds: [echo down, cmd: docker compose down -v] }
      again: { deps: [clean, task: down] }
      wipe: ['rm {{.DB}}']
      top: { cmd: 'rm {{.TOP}}/data/app.db' }
      inside: { <<: *shared, cmds: [rm -f app.db] }
      apart: [cd data, rm -f app.db]
      remove: rm -rf {{.WHAT | default "dist"}}
      through: [{ task: remove, vars: { WHAT: data } }]
      compose: docker compose {{.CLI_ARGS}}
      stop: docker compose down {{if eq .ALL "yes"}}-v{{else}}--remove-orphans{{end}}
      each: [{ for: [dist, data], cmd: 'rm -rf {{.ITEM}}' }]
      later: [defer: dropdb shop, pytest]
      elsewhere: { platforms: [plan9], cmds: [dropdb shop] }
      ping: [task: pong]
      pong: [task: ping, pkill node]
      stop-*: helm uninstall {{index .MATCH 0}}
  more.yml: "tasks: { flattened: dropdb shop }"
  apps/api/Taskfile.yml: |
    tasks:
      drop: dropdb {{.NAME}}
      up: rm ../../data/app.db
      root: [task: ':down']
  mise.toml: |
    [tools]
    node = "22" # a comment
    [env]
    DB = "{{config_root}}/data/app.db"
    _.file = ".env"
    [vars]
    out = 'dist'
    [tasks]
    short = "dropdb shop"
    clean.run = "rm -rf {{vars.out}}"
    compose = { run = "docker compose" }
    install = "dropdb shop"
    [tasks."stack:down"]
    alias = ["d"]
    run = [
      "echo \"down\"", # a comment
      'docker compose down -v',
    ]
    [tasks.again]
    depends = ["clean", "stack:*"]
    [tasks.after]
    run = [{ task = "compose", args = ["down", "-v"] }]
    [tasks.wipe]
    run = """
    rm \
      "$DB"
    """
    [tasks.inside]
    dir = "data"
    run = '''
    #!/usr/bin/env bash
    rm "$1"
    '''
    [tasks.script]
    file = "reset.sh"
  mise.prod.toml: tasks.clean = "terraform destroy"
  mise-tasks/store/empty.sh: |
    #!/bin/sh
    #MISE alias="e"
    dropdb shop
  .mise/tasks/check/_default: |
    #!/bin/sh
    #MISE depends=["short"]
    pytest

block:
  - scripts/wipe
  - cd src && ../scripts/wipe
  - bash scripts/here.sh
  - source scripts/lib.sh && wipe data/app.db
  - . scripts/lib.sh; rm $DB
  - sh scripts/show.sh
  - scripts/with-env rm data/app.db
  - make fresh
  - task wipe
  - task top
  - task inside
  - task through
  - task each
  - task remove WHAT=data
  - task clean OUT=data
  - task api:up
  - cd src && task wipe
  - mise run wipe
  - mise run inside app.db
  - cd src && mise wipe
ask:
  - ./reset.sh
  - sudo bash -e reset.sh
  - source ./reset.sh
  - devbox run ./reset.sh
  - ./plain
  - npm run fresh
  - npm run dev reset
  - bash scripts/needs.sh
  - bash scripts/scrub.sh
  - bash scripts/loop.sh
  - ./dev.sh reset
  - ./dev.sh "$(cat choice)"
  - ./up.sh --port 80 --fresh
  - PUSH=1 ./up.sh
  - dotenv -- ./up.sh
  - sh options.sh -p 80 -c
  - sh options.sh -p 80 publish
  - sh sure.sh --yes
  - sh asks.sh
  - sh prepare.sh anyway
  - sh system.sh
  - sh status.sh
  - sh counts.sh
  - sh loaded.sh
  - sh early.sh
  - ./gradlew publish
  - task down
  - task clean d
  - task again
  - task compose -- down -v
  - task stop ALL=yes
  - task later
  - task ping
  - task stop-shop
  - task a:drop
  - task api:root
  - task flattened
  - task -d apps/api drop
  - task -t more.yml flattened
  - mise run short
  - mise run install
  - mise tasks run stack:down
  - mise r d
  - "mise run clean ::: again"
  - mise run after
  - mise run compose -- down -v
  - mise run script
  - mise run store:empty
  - mise run e
  - mise run check
  - mise -E prod run clean
  - mise x -- ./reset.sh
allow:
  - cat reset.sh
  - bash -n reset.sh
  - shellcheck ./reset.sh
  - chmod +x reset.sh
  - ./missing.sh
  - ./tool.py
  - scripts/test -k slow
  - bash scripts/broken.sh
  - source scripts/lib.sh && tidy
  - scripts/with-env echo git reset --hard
  - ./dev.sh
  - ./dev.sh test "$(pwd)"
  - npm run dev lint
  - ./up.sh
  - ./up.sh --port --fresh
  - ./up.sh -h --fresh
  - sh options.sh -p 80
  - sh sure.sh
  - sh prepare.sh
  - ./gradlew build
  - node_modules/.bin/tool
  - source .venv/bin/activate
  - task
  - task apart
  - task remove
  - task stop
  - task elsewhere
  - task compose -- up
  - task --dry down
  - task --list
  - task gone:drop
  - mise run clean
  - mise run compose up
  - mise run -n short
  - mise install
  - mise tasks
  - mise x node@22 -- node --version
