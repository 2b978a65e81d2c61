#!/usr/bin/env bash
# Usage: major-tag.sh TAG BRANCH. Refuses a release tag that is off the branch or differs from package.json.
# Prints major=vN if the major tag should follow it, which a fix to an older minor release must not cause.
set -euo pipefail
tag=$1 branch=$2
major=${tag%%.*}

version=$(git show "$tag:package.json" | node -p 'JSON.parse(require("node:fs").readFileSync(0)).version')
if [ "$tag" != "v$version" ]; then
  echo "$tag does not match version $version in package.json." >&2
  exit 1
fi
if ! git merge-base --is-ancestor "$tag" "$branch"; then
  echo "$tag is not on $branch." >&2
  exit 1
fi
newest=$(git tag --list "$major.*" | grep -E '^v[0-9.]+$' | sort --version-sort | tail -n 1)
[ "$tag" != "$newest" ] || echo "major=$major"
