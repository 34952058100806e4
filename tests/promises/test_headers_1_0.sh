#!/usr/bin/env bash
# Today's headers only add to release 1.0's, which are kept in release_1_0/ and never change.
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh
old=tests/promises/release_1_0

without_comments() {
    cat "$1"/spraybake/*.h | sed 's#//.*##'
}

# Prints "enum NAME VALUE", "struct NAME SIZE" and "field STRUCT NAME OFFSET SIZE" for the headers in a folder.
layout_of() {
    {
        printf '#include <spraybake/spraybake.h>\n#include <stdio.h>\nint main(void) {\n'
        without_comments "$1" | perl -0ne '
            for my $body (/typedef enum \w+ \{(.*?)\}/gs) {
                print qq(printf("enum $_ %d\\n", $_);\n) for $body =~ /(SB_\w+)\s*(?:=[^,]*)?,/g;
            }
            while (/typedef struct (\w+) \{(.*?)\}/gs) {
                my ($struct, $body) = ($1, $2);
                print qq(printf("struct $struct %zu\\n", sizeof($struct));\n);
                $body =~ s/\(\*(\w+)\)\(.*?\)/$1/gs;
                print qq(printf("field $struct $_ %zu %zu\\n", offsetof($struct, $_), sizeof((($struct *)0)->$_));\n)
                    for $body =~ /(\w+)(?:\[\w+\])*[,;]/g;
            }'
        echo '}'
    } | cc -x c -I"$1" - -o "$scratch/layout"
    "$scratch/layout"
}

# Prints what would break a program that was built against the first layout, or that a later release could break.
judge() {
    awk '
        NR == FNR { wanted[$0] = 1 }
        NR == FNR && $1 == "struct" { old_size[$2] = $3; delete wanted[$0] }
        NR == FNR { next }
        $1 == "struct" { size[$2] = $3 }
        $1 == "field" && $3 == "size" && $4 == 0 { sized[$2] = 1 }
        $1 == "field" { end[$2] = $4 + $5 }
        $0 in wanted { delete wanted[$0]; next }
        $1 == "field" && $2 in sized && $4 < old_size[$2] && $3 !~ /^reserved/ {
            print $2 "." $3 " lies in what is padding to a 1.0 program; put it after a field named reserved"
        }
        END {
            for (line in wanted) print "changed since 1.0: " line
            for (name in sized)
                if (end[name] != size[name])
                    print name " ends in " size[name] - end[name] " bytes of padding; name them reserved"
            for (name in old_size)
                if (!(name in sized) && size[name] != old_size[name] && name !~ /_info$|^sb_geometry$|^sb_frame$/)
                    print name " has no size field and is allocated by the caller, so it cannot grow"
        }' "$@"
}

layout_of "$old" >"$scratch/old"
layout_of engine/include >"$scratch/new"
contains "$(<"$scratch/old")" "field sb_view draw_more"
contains "$(<"$scratch/old")" "enum SB_OP_REDO 9"
same "$(judge "$scratch/old" "$scratch/new")" ""

# Each function is still there, and 1.0's declaration of it agrees with today's.
without_comments "$old" | perl -0ne 'print "$_\n" for /^SB_API [^;]*;/gm' >"$scratch/functions.h"
cc -fsyntax-only -Werror -Iengine/include -include spraybake/spraybake.h "$scratch/functions.h"
sed -nE 's/^SB_API [^(]*\b(sb_\w+)\(.*/\1/p' "$scratch/functions.h" | sort >"$scratch/names"
same "$(nm --dynamic --defined-only --just-symbols "$build/engine/libspraybake.so.1" | sort | comm -13 - "$scratch/names")" ""

# The rules do catch what they are for.
broken() {
    rm -rf "$scratch/broken"
    cp -r "$old" "$scratch/broken"
    sed -i "$1" "$scratch/broken"/spraybake/*.h
    layout_of "$scratch/broken" | judge "$scratch/old" -
}
contains "$(broken 's/^} sb_object_def;/float mass; &/')" "sb_object_def.mass lies in what is padding"
contains "$(broken 's/^} sb_view;/bool torch; &/')" "sb_view ends in 7 bytes of padding"
contains "$(broken 's/^} sb_hit;/double time; &/')" "sb_hit has no size field"
contains "$(broken 's/^    SB_OP_UNDO,/SB_OP_FILL, &/')" "changed since 1.0: enum SB_OP_UNDO"
