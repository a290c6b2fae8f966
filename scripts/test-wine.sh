#!/usr/bin/env bash
# Runs tests on Windows Node under wine: `npm run test:wine -- [FILE...] [vitest options]`.
set -euo pipefail
cd "$(dirname "$0")/.."

NODE_VERSION=22.22.2

for program in wine wineserver x86_64-w64-mingw32-ld micromamba; do
  command -v "$program" >/dev/null || { echo "$program is missing; see docs/contributing.md." >&2 && exit 2; }
done

state=${CWTOOLS_TEST_WINE:-${XDG_CACHE_HOME:-$HOME/.cache}/cwtools-bridge-wine}
mkdir -p "$state"
# A run ends every process of its prefix, so runs take turns.
exec 9>"$state/lock"
flock 9

export WINEPREFIX=$state/prefix WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=;winemenubuilder.exe=d'
user='李 Ann'
drive=$WINEPREFIX/drive_c
node="$drive/Program Files/node-$NODE_VERSION"
copy="$drive/my 模组/cwtools-bridge"
log=$state/output.log

# Wine names the profile, and so the temporary folder, after USER. It would link Documents into the real HOME.
windows() { env -u DISPLAY -u WAYLAND_DISPLAY USER="$user" HOME="$state" LC_ALL=C.UTF-8 wine "$@" </dev/null 9>&-; }
stop_wine() { wineserver --kill || true; wineserver --wait; }
trap stop_wine EXIT

library=$drive/windows/system32/bcryptprimitives.dll
if [ ! -e "$state/ready" ] || [ ! -d "$drive" ]; then
  windows wineboot --init >"$log" 2>&1 && windows winecfg -v win10 >>"$log" 2>&1 || { cat "$log" && exit 2; }
  if [ ! -e "$library" ]; then
    # esbuild and rolldown take random numbers from a library that wine 8 lacks. This one forwards to an older function.
    printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$state/forward.def"
    x86_64-w64-mingw32-as -o "$state/empty.o" /dev/null
    x86_64-w64-mingw32-ld --shared -e 0 -o "$library" "$state/empty.o" "$state/forward.def"
  fi
  touch "$state/ready"
fi
# Wine 8 refuses the socket options for keep-alive, which fails every fetch.
echo "process.binding('tcp_wrap').TCP.prototype.setKeepAlive = () => 0;" >"$drive/no-keep-alive.cjs"

if [ ! -e "$node/node.exe" ]; then
  micromamba create --yes --quiet --prefix "$node" --platform win-64 --override-channels --channel conda-forge \
    "nodejs=$NODE_VERSION"
fi

mkdir -p "$copy"
find "$copy" -mindepth 1 -maxdepth 1 ! -name node_modules -exec rm -rf {} +
git ls-files -z --cached --others --exclude-standard | tar -c --null --files-from=- --ignore-failed-read | tar -xC "$copy"
(cd "$copy" && npm_config_os=win32 npm_config_cpu=x64 node scripts/ensure-dependencies.mjs)
rm -rf "$drive/users/$user/Temp/"*

# Started apart, so that what it prints as it ends stays out of the results. It fails if it is running already.
wineserver --persistent=5 >/dev/null 2>&1 9>&- || true

# Windows Node cannot write to a Unix pipe, so its output goes through a file.
: >"$log"
cd "$copy"
# Wine gives a hidden console no title, and Node aborts without one.
NODE_OPTIONS='--title=node --require C:/no-keep-alive.cjs' \
  windows "$node/node.exe" node_modules/vitest/vitest.mjs run --config test/wine/vitest.config.mjs "$@" >>"$log" 2>&1 &
tests=$!
tail --lines=+1 --follow --pid=$tests "$log" 9>&-
wait $tests
