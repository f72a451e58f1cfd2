# shellcheck shell=bash
# Functions that unpack Debian 12's arm64 packages into a folder. They use a private apt on the
# machine's own mirror, so the machine gains no architecture, source or package.

# with_arm64_packages FOLDER KEY FUNCTION
# Empties FOLDER and has FUNCTION fill it, unless that was last done with the same KEY. FUNCTION
# can call arm64_apt and unpack, and has a scratch folder in $work.
with_arm64_packages() {
    local folder=$1 stamp work=$1/scratch
    stamp=$(sha256sum <<<"$2")
    mkdir -p "$(dirname "$folder")"
    (
        flock 9
        [[ $stamp != "$(cat "$folder/stamp" 2>/dev/null)" ]] || exit 0
        echo "Preparing $folder" >&2
        rm -rf "$folder"
        configure_arm64_apt
        "$3"
        rm -rf "$work"
        echo "$stamp" >"$folder/stamp"
    ) 9>"$folder.lock"
}

configure_arm64_apt() {
    local mirror
    # shellcheck disable=SC2016 # apt expands this, not the shell
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' \
        'Release: bookworm' 'Component: main' | sed -n 1p)
    : "${mirror:?apt has no Debian 12 (bookworm) source, which the arm64 packages come from}"
    mkdir -p "$work"/apt/{lists/partial,archives/partial,none}
    touch "$work/apt/status"
    echo "deb $mirror bookworm main" >"$work/apt/sources.list"
    cat >"$work/apt/conf" <<END
#clear APT::Architectures;
APT::Architecture "arm64";
APT::Architectures { "arm64"; "$(dpkg --print-architecture)"; };
APT::Sandbox::User "$(id -un)";
Acquire::Languages "none";
Acquire::Retries "3";
Dir::Cache "$work/apt";
Dir::State "$work/apt";
Dir::State::status "$work/apt/status";
Dir::Etc::SourceList "$work/apt/sources.list";
Dir::Etc::SourceParts "$work/apt/none";
END
    arm64_apt get -qq update --error-on=any
}

# arm64_apt (get | cache) ARGUMENT...
arm64_apt() {
    env -C "$work/apt/archives" "apt-$1" -c "$work/apt/conf" "${@:2}"
}

# unpack FOLDER PACKAGE...: just those packages, without what they depend on.
unpack() {
    local deb
    arm64_apt get -qq download "${@:2}"
    for deb in "$work"/apt/archives/*.deb; do
        dpkg-deb -x "$deb" "$1"
        rm "$deb"
    done
    rm -rf "$1"/usr/share/{doc,locale,man}
}
