# shellcheck shell=bash disable=SC2034 # setup and run use these
# Where the emulated machine is kept, and what it is.

lab=${XDG_CACHE_HOME:-$HOME/.cache}/wattline/lab
# This CPU signs return addresses. QEMU's own algorithm for that is far faster than Arm's.
qemu=(qemu-system-aarch64 -machine virt -cpu "max,pauth-impdef=on,sve=off" -smp 4 -m 1G
    -nodefaults -display none)
