#!/usr/bin/env bash
# Unpacks the upstream source of a Debian package into the current folder: debian-source.sh SUITE PACKAGE
# It keeps package lists of its own, so it needs no root and leaves the system's as they are.
set -euo pipefail
shopt -s extglob
suite=$1 package=$2

state="$(cd "$(dirname "$0")/.." && pwd)/.cache/debian-lists/$suite"
mkdir -p "$state/lists/partial" "$state/sources"
echo "deb-src ${DEBIAN_MIRROR:-http://deb.debian.org/debian} $suite main" >"$state/sources/debian.list"
apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$state/sources"
  -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state" -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update

archives=$(mktemp -d)
trap 'rm -r "$archives"' EXIT
(cd "$archives" && "${apt[@]}" source --download-only --tar-only "$package" >&2)
tar --extract --no-same-owner --strip-components=1 --file "$archives"/*.orig.tar.@(gz|xz|bz2)
