#!/usr/bin/env bash
# Installs the package into empty folders, from a tarball and from the last commit by git URL,
# and has each run `init` and `dev`. It needs the npm registry and Chromium.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server"; rm -rf "$work"' EXIT

# Node 20 may compile SQLite, three times over. Without optimisation that takes seconds, not minutes.
export CFLAGS=-O0 CXXFLAGS=-O0

try() {
  mkdir "$work/$1"
  cd "$work/$1"
  echo '{ "private": true }' >package.json
  npm install --no-audit --no-fund --loglevel=error "$2"
  npx ninefold init blank
  npx ninefold check blank
  # Checking a template runs Typst, in a process of its own.
  mkdir letters
  echo '{ ninefold: 1, entities: { Letter: { fields: { to: text }, documents: { print: { template: a.typ } } } } }' >letters/app.yaml
  echo 'Dear reader' >letters/a.typ
  npx ninefold check letters
  npx ninefold init claims --example expenses
  node_modules/.bin/ninefold dev claims --port 0 >log 2>&1 &
  server=$!
  node --input-type=module - <<'SCRIPT'
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { load } from 'ninefold';

let url;
for (let tries = 0; !url && tries < 300; tries++) {
  await setTimeout(200);
  url = /Running at (\S+)/.exec(readFileSync('log', 'utf8'))?.[1];
}
assert(url, readFileSync('log', 'utf8'));
const script = /src="([^"]+)"/.exec(await (await fetch(url)).text())[1];
assert.equal((await fetch(url + script)).status, 200);
assert((await (await fetch(`${url}/api/app`)).json()).dev.people.length > 0);
assert(load('claims').valid);
SCRIPT
  kill "$server"
  wait "$server"
  server=
  echo "Installed from $1: init and dev work."
}

(cd "$root" && npm pack --loglevel=error --pack-destination "$work" >/dev/null)
try tarball "$(echo "$work"/*.tgz)"
node "$root/scripts/check-own-react.js"
try git "git+file://$root"
