#!/usr/bin/env bash
# Finds the shared libraries that a built or installed Karat needs.
#   libraries.sh depends PREFIX   names the packages of those that it opens on first use, which no tool sees
#   libraries.sh bundle PREFIX    copies them all into it, with their licences, and has its files look there
set -euo pipefail
shopt -s inherit_errexit
readonly prefix=$2
# It needs all that bin/karat does, and more.
readonly program=$prefix/libexec/karat

# These belong to the host, and a graphics driver may need newer ones than Karat was built with.
readonly hosts='^(ld-linux.*|lib(anl|c|dl|gcc_s|m|mvec|pthread|resolv|rt|stdc\+\+|util|vulkan))\.so'
originals=()

linked_libraries() { ldd "$@" | awk '$2 == "=>" { print $1, $3 }' | sort -u; }

# Prints the name and the path of each library that the program names but is not linked with.
opened_libraries() {
  local names name
  names=$(strings "$program" | grep -xE 'lib[[:alnum:]_+-]+\.so(\.[0-9]+)+' |
    grep -vxFf <(linked_libraries "$program" | cut -d' ' -f1))
  for name in $names; do
    [[ $name =~ $hosts ]] ||
      /sbin/ldconfig -p | awk -v name="$name" '$1 == name && !found++ { print $1, $NF } END { exit !found }' ||
      { echo "$name is not installed" >&2 && exit 1; }
  done
}

# Takes a folder below lib/karat, and lines of a name and a path.
copy() {
  local name path
  while read -r name path; do
    [[ ! $name =~ $hosts && ! -e $prefix/lib/karat/base/$name ]] || continue
    [[ -f $path ]] || { echo "$name is not installed" >&2 && exit 1; }
    install -D -m 644 "$path" "$prefix/lib/karat/$1/$name"
    originals+=("$path")
  done <<<"$2"
}

# By the file's name, because dpkg may know /usr/lib as /lib.
packages_of() { realpath "$@" | sed 's|.*/|*/|' | xargs -d '\n' dpkg-query --search | cut -d: -f1 | sort -u; }

opened=$(opened_libraries)
mapfile -t opened_paths < <(cut -d' ' -f2 <<<"$opened")
if [[ $1 == depends ]]; then
  packages_of "${opened_paths[@]}" | paste -sd, | sed "s|,|, |g"
  exit
fi

copy base "$opened"
copy base "$(linked_libraries "$program" "${opened_paths[@]}")"
copy extra "$(linked_libraries "$prefix"/lib/karat/*.so "$prefix/lib/libkarat.so")"
# Only here, since a search path slows every start. The older kind is used because it also serves the libraries' own
# needs. The programs' holds little, since Vulkan drivers would be served from it too.
# shellcheck disable=SC2016 # the loader expands these
{
  patchelf --force-rpath --set-rpath '$ORIGIN/../lib/karat/base' "$prefix/bin/karat" "$program"
  patchelf --force-rpath --set-rpath '$ORIGIN/karat/base:$ORIGIN/karat/extra' "$(realpath "$prefix/lib/libkarat.so")"
  patchelf --force-rpath --set-rpath '$ORIGIN/base:$ORIGIN/extra' "$prefix"/lib/karat/*.so
}
packages_of "${originals[@]}" | while read -r package; do
  notice=/usr/share/doc/$package/copyright
  [[ ! -f $notice ]] || install -D -m 644 "$notice" "$prefix/share/karat/licenses/$package"
done
