import { quoteWord } from '../shell.js';

const TICK_SECONDS = 0.05;
/** How long a process has between SIGTERM and SIGKILL, which is about five seconds. */
const GRACE_TICKS = 100;

/**
 * A script that ends every process whose environment holds one of the tags, and waits until they are gone.
 * A process can clear its environment, so the children of those and the members of their sessions go too.
 * Images often have no `ps` or `pkill`, so it reads /proc.
 */
export function stopScript(tags: readonly string[]): string {
  const patterns = tags.map((tag) => `*${quoteWord(tag)}*`).join('|');
  return `
pids=' ' sessions=' ' untagged=' '
has() { case $1 in *" $2 "*) ;; *) return 1 ;; esac; }

isTagged() {
  has "$untagged" "$1" && return 1
  case $(tr '\\0' ' ' 2>/dev/null <"/proc/$1/environ") in ${patterns}) return 0 ;; esac
  untagged="$untagged$1 "
  return 1
}

scan() {
  alive=
  for folder in /proc/[0-9]*; do
    read -r stat 2>/dev/null <"$folder/stat" || continue
    # What follows the name is: state, parent, group, session.
    set -- \${stat##*) }
    pid=\${folder#/proc/}
    has "$pids" "$pid" || has "$pids" "$2" || has "$sessions" "$4" || isTagged "$pid" || continue
    has "$pids" "$pid" || pids="$pids$pid "
    [ "$4" -le 1 ] || has "$sessions" "$4" || sessions="$sessions$4 "
    [ "$1" = Z ] || alive="$alive $pid"
  done
}

# A child that is listed before its parent is found by the second scan.
scan; scan
[ -z "$alive" ] || kill $alive 2>/dev/null
ticks=0
while scan; [ -n "$alive" ]; do
  ticks=$((ticks + 1))
  [ $ticks -le ${2 * GRACE_TICKS} ] || { echo "these processes do not end:$alive" >&2; exit 1; }
  [ $ticks -le ${GRACE_TICKS} ] || kill -9 $alive 2>/dev/null
  sleep ${TICK_SECONDS}
done
`;
}
