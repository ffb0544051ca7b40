#!/usr/bin/env bash
# The check of the folders' dependencies must be able to fail.
# shellcheck source=../support/harness.sh
source "$(dirname "$0")/../support/harness.sh"

# A tree that keeps the rules, whose core is made of the given C code.
make_tree() {
    mkdir -p src/base src/eval src/cli
    printf '#include "%s"\n' base/error.h eval/result.h run/run.h >src/eval/program.c
    echo '#include "view/text.h"' >src/cli/main.c
    printf '#include <stdio.h>\n#include <stdlib.h>\nvoid f(char *s) { %s; }\n' "$1" >core.c
    cc -c core.c
    ar rc core.a core.o
}

check_layers() {
    local status=0
    "$ROOT/scripts/check-layers.sh" src core.a 2>err || status=$?
    same "$status" "$1"
}

test_accepts_a_tree_that_keeps_the_rules() {
    make_tree 'snprintf(s, 9, "%p", s)'
    check_layers 0
}

test_refuses_an_include_from_a_higher_layer() {
    make_tree ''
    echo '#  include "view/text.h"' >>src/eval/program.c
    echo '#include "../run/run.h"' >src/base/error.h
    check_layers 1
    has err "src/eval/program.c:4: eval may not include view/"
    has err "src/base/error.h:1: base may not include ../"
}

test_refuses_a_folder_that_the_table_lacks() {
    make_tree ''
    mkdir src/misc
    check_layers 1
    has err "src/misc/: the table"
}

test_refuses_a_core_that_prints_or_exits() {
    make_tree 'fputs(s, stderr); printf("%p", s); exit(1)'
    check_layers 1
    has err "core.a:core.o: uses stderr"
    has err "printf"
    has err "uses exit"
}

run_tests "$@"
