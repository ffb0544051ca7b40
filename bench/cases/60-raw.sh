# rocprofv3's CSV, gzipped CSV, JSON and rocpd, each against a quarter as much
# shellcheck shell=bash
make_raw() {
    run_synth --dispatches "$2" -b 2 --form "${1%.gz}" "$3"
    [[ $1 != *.gz ]] || find "$3" -name '*_counter_collection.csv' -exec gzip -1 {} +
}

for form in csv:40 csv.gz:20 json:16 rocpd:8; do
    thousands=${form#*:} form=${form%:*}
    input "$form-quarter" make_raw "$form" "$((250 * thousands))"
    quarter=$INPUT
    input "$form" make_raw "$form" "$((1000 * thousands))"
    ours "\`-b 2\`, $thousands,000 dispatches of rocprofv3 $form" analyze "$INPUT" -b 2
    at_most 5 "a quarter as many" "$WAVEPROF" analyze "$quarter" -b 2
done
