# shellcheck shell=bash
# Functions that the scripts share. They expect to run in the repository's root.

# sources FIND_TEST...: the project's files that pass the test, one a line.
sources() {
    find . \( -path ./.git -o -path './build*' -o -name node_modules \) -prune \
        -o -type f \( "$@" \) -printf '%P\n' | sort
}

c_sources() {
    sources -name '*.[ch]' -o -name '*.cpp'
}

# build_with_unit_tests FOLDER [MESON_OPTION]...
# Meson looks for the optional cmocka only when it configures, so a folder made before cmocka was
# installed would otherwise hold no unit tests, and pass.
build_with_unit_tests() {
    local folder=$1
    if [[ ! -f $folder/build.ninja ]]; then
        meson setup "$@"
    elif ! has_cmocka "$folder"; then
        meson setup --reconfigure "$@"
    fi
    if ! has_cmocka "$folder"; then
        echo "The unit tests need cmocka, which Meson did not find: install libcmocka-dev" >&2
        return 1
    fi
    ninja -C "$folder"
}

has_cmocka() {
    [[ $(meson introspect --dependencies "$1") == *'"name": "cmocka"'* ]]
}
