# shellcheck shell=bash
# What the tests of summaries share.

# Numbers are equal within rounding. What needs single dispatches is left out of the comparison.
# shellcheck disable=SC2016
SAME='def alike($a; $b): if ($a | type) != ($b | type) then false
    elif ($a | type) == "number" then ($a - $b | fabs) <= 1e-9 * ([$a, $b | fabs] | max) + 1e-9
    elif ($a | type) == "object" then ($a | keys) == ($b | keys) and all($a | keys[]; alike($a[.]; $b[.]))
    elif ($a | type) == "array" then ($a | length) == ($b | length) and all($a | keys[]; alike($a[.]; $b[.]))
    else $a == $b end;
def exact: if .runs[0].metrics then .runs | map({kernels, system, diagnosis, metrics: [.metrics[] |
    {key, dispatches, doubts: (codes - ["needs-raw-data"]), values: (.values | del(.std_dev, .q1, .median, .q3))}]})
    else .kernels end;'

# agree RAW SUMMARIES COMMAND [FLAG...]
agree() {
    wp "$3" "$1" --format json "${@:4}"
    mv out raw.json
    wp "$3" "$2" --format json "${@:4}"
    cat raw.json out | jq -s . >both.json
    check "$SAME (.[0] | exact) as \$raw | (\$raw | length > 0) and alike(\$raw; .[1] | exact)" both.json
}
