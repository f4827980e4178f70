#!/bin/sh
# Starts Drover. Try: ./startup-worker.sh demo

# ---- JVM flags: add yours here, or in JAVA_OPTS, which comes last and wins ----
# For example: JVM_FLAGS="-Xmx2g -Dmail.imaps.fetchsize=4194304"
JVM_FLAGS=""
# -------------------------------------------------------------------------------

set -eu
home=$(dirname "$(readlink -f "$0")")
java=${JAVA_HOME:+$JAVA_HOME/bin/}java

fail() {
  echo "$1" >&2
  exit 3
}

stale() {
  [ ! -f "$1" ] || [ -n "$(find "$home/pom.xml" "$home"/engine/pom.xml "$home"/engine/src/main \
    "$home"/connectors/*/pom.xml "$home"/connectors/*/src/main "$home"/worker/pom.xml \
    "$home"/worker/src/main -newer "$1" 2>/dev/null | head -n 1)" ]
}

build() {
  command -v mvn >/dev/null || fail "Drover must be built first, which needs Maven. Install it, then try again."
  # Two commands started at once take turns, and the second finds nothing to do.
  if command -v flock >/dev/null; then flock 9; fi
  if stale "$built"; then
    echo "Building Drover..."
    (cd "$home" && mvn -q -B -Dquick -Dmaven.test.skip package) ||
      fail "The build failed. Maven's messages above say why."
  fi
}

command -v "$java" >/dev/null || fail "Drover needs Java 17 or later. Install it, or set JAVA_HOME."

if [ -f "$home/pom.xml" ]; then
  classpath="$home/worker/target/drover-worker.jar:$home/worker/target/lib/*"
  built=$home/worker/target/lib/libraries.txt
  cache=$home/worker/target
  if stale "$built"; then build 9<"$home/pom.xml" </dev/null >&2; fi
else
  classpath="$home/lib/*"
  built=$home/lib/drover-worker.jar
  cache=${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/drover
fi

# Java takes the encoding of file names from the locale.
[ "$(locale charmap 2>/dev/null)" = UTF-8 ] || export LC_ALL=C.UTF-8

flags="-Dfile.encoding=UTF-8 -Djava.awt.headless=true --enable-native-access=ALL-UNNAMED"
flags="$flags -Xlog:disable -Xlog:all=warning,cds*=off:stderr -XX:-UsePerfData"
# With its usual inlining, the optimising compiler takes over a quarter of the first half minute.
flags="$flags -XX:FreqInlineSize=35 -XX:MaxInlineLevel=3 -XX:InlineSmallCode=500"
case "$JVM_FLAGS ${JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-}" in
  *-XX:+Use*GC*) ;;
  *-Xm[nx]*) flags="$flags -XX:+UseSerialGC" ;;
  # Each collection copies the batches in hand, so half the heap goes to making them rare.
  *) flags="$flags -XX:+UseSerialGC -XX:NewRatio=1" ;;
esac

# A class-data archive halves the start-up time. It is recorded once, from the demos in a scratch
# folder. If that fails, the archive stays empty and Java does without.
archive=
if [ "${DROVER_CDS:-on}" != off ] && mkdir -p "$cache" 2>/dev/null && [ -w "$cache" ]; then
  runtime=$(readlink -f "$(command -v "$java")")
  archive=$cache/classes-$(echo "$runtime $home" | cksum | tr ' ' -).jsa
  if [ ! -f "$archive" ] || [ -n "$(find "$built" "$runtime" -newer "$archive")" ]; then
    scratch=$(mktemp -d "$cache/recording.XXXXXX")
    # shellcheck disable=SC2086 # The flags are meant to be split.
    (cd "$scratch" && set -f && "$java" $flags -XX:ArchiveClassesAtExit=classes.jsa "-Ddrover.home=$home" \
      -cp "$classpath" dev.drover.worker.cli.ClassArchiveRecorder) </dev/null >/dev/null 2>&1 || true
    touch "$scratch/classes.jsa"
    mv -f "$scratch/classes.jsa" "$archive"
    rm -rf "$scratch"
  fi
fi

if [ -t 2 ] && [ "${TERM:-dumb}" != dumb ]; then flags="$flags -Ddrover.terminal=true"; fi

# DROVER_PLUGINS names further folders of jars, with colons between them.
plugins=$(printf '%s' "$home/plugins:${DROVER_PLUGINS:-}:" | sed 's|::*|/*:|g; s|:$||')

set -f
# shellcheck disable=SC2086 # The flags are meant to be split.
exec "$java" $flags ${archive:+"-XX:SharedArchiveFile=$archive"} "-Ddrover.home=$home" $JVM_FLAGS ${JAVA_OPTS:-} \
  -cp "$classpath:$plugins" dev.drover.worker.cli.Main "$@"
